"""The rule `embedded-text`."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from payload_lint import WORKLOADS, Code, Field, Finding, Manifest, Payload, Release, did_you_mean, near_miss, rule
from payload_lint.model.needs.references import fields_at
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.staleness import KEEP_IF_NEW, may_be_newer
from payload_lint.read.templates.strings import STRING
from payload_lint.read.templates.unknowns import ends_in_unknown, without_unknowns
from payload_lint.read.yaml.decode import decode
from payload_lint.util.go_regex import re2_error
from payload_lint.util.wording import shortened

UNREADABLE = "the program that reads it will fail"
# What a program fills in before it parses the text.
_TEMPLATED = r"\{\{[-\s.$]|\$\{\w|%[sd]\b"
_JSON_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_DASHBOARD_VARIABLE = r"\$\{?\w+(?::\w+\})?\}?|\[\[\w+\]\]"
CODES = {
    "json": Code(
        "A key that ends in `.json`, or an annotation that must hold JSON, does not.",
        remedy="correct the JSON",
    ),
    "yaml": Code("A key that ends in `.yaml` does not hold YAML.", remedy="correct the YAML"),
    "query": Code("A query of a dashboard is not PromQL.", remedy="correct the query"),
    "regex": Code("A regular expression does not compile.", remedy="correct it, in Go's syntax"),
    "provider-spec": Code(
        "A CredentialsRequest's `providerSpec` has an unknown kind or field.",
        remedy="correct the name, or remove the field",
        rests_on_data=True,
        remedy_if_new=KEEP_IF_NEW,
    ),
}


@rule("embedded-text", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def embedded_text(payload: Payload) -> Iterator[Finding]:
    """Text inside a manifest that the program which reads it cannot parse.

    The API server stores it as it is, so the fault shows only later, in a log. Text that is itself a template is passed
    over.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: settings, namespace: openshift-lamp}
     data:
    -  images.json: '{"lamp" "example.com/lamp"}'
    +  images.json: '{"lamp": "example.com/lamp"}'
    ```
    """
    release = payload.release
    for holder in payload.of_kind("ConfigMap"):
        for key, at in holder["data"].items():
            yield from _file(holder, key, at, release)
    annotations = release.names("embedded/json_annotations")
    for manifest in payload.live:
        own = manifest.metadata["annotations"]
        for block in (own, manifest.template["metadata"]["annotations"]) if manifest.is_a(*WORKLOADS) else (own,):
            for key in (key for key in annotations if key in block.mapping and block[key].text):
                yield from _as_json(manifest, block[key])[1]
    for entry in release.entries("embedded/regular_expressions"):
        for manifest in payload.of_kind(*entry["names"]):
            yield from _regular_expressions(manifest, fields_at(manifest.at(), entry["at"]))
    for request in payload.of_kind("CredentialsRequest"):
        yield from _provider_spec(request, payload)


def _file(holder: Manifest, key: str, at: Field, release: Release) -> Iterator[Finding]:
    if not at.text.strip():
        return  # it is there to be filled
    if key.endswith(".json"):
        value, findings = _as_json(holder, at)
        yield from findings
        if not at.is_unknown and any(label in holder.labels for label in release.names("embedded/dashboard_labels")):
            yield from _queries(holder, at, value, release)
    elif key.endswith((".yaml", ".yml")) and not at.is_unknown and not re.search(_TEMPLATED, at.text):
        for problem in decode(at.text.encode(errors="replace")).problems[:1]:
            if problem.kind == "refused":
                offset = len("\n".join(at.text.split("\n")[: problem.line]).rstrip()) - 1
                message = f"in {holder}, {key} is not YAML: {problem.message}"
                yield Finding(at, message, code="yaml", offset=max(offset, 0), effect=UNREADABLE)


def _as_json(manifest: Manifest, at: Field) -> tuple[Any, list[Finding]]:
    """The value, or else the finding."""
    if ends_in_unknown(at.value):
        return None, []  # the unknown may close whatever is open
    text = without_unknowns(at.text)
    try:
        return json.loads(text, parse_int=str), []
    except RecursionError:
        return None, []
    except json.JSONDecodeError as error:
        if re.search(_TEMPLATED, re.sub(_JSON_STRING, "", text)):
            return None, []
        message = f"in {manifest}, {at.path[-1]} is not JSON: {error.msg[0].lower()}{error.msg[1:]}"
        offset = error.pos if text == at.text else None
        return None, [Finding(at, message, code="json", offset=offset, effect=UNREADABLE)]


def _queries(holder: Manifest, at: Field, dashboard: Any, release: Release) -> Iterator[Finding]:
    """A variable may stand for any part of a query, so one that has some outside its strings need only balance."""
    for query in dict.fromkeys(filter(str.strip, _expressions(dashboard))):
        bare = re.sub(STRING, '""', query)
        error = ""
        if not re.search(_DASHBOARD_VARIABLE, bare):
            error = parse(re.sub(_DASHBOARD_VARIABLE, "x", query), release).error
        elif any(bare.count(opener) != bare.count(closer) for opener, closer in ("()", "[]", "{}")):
            error = "its brackets do not match"
        if error:
            message = f"in {holder}, the query `{shortened(' '.join(query.split()), 60)}` is not PromQL: {error}"
            effect = "its panel will show an error"
            yield Finding(at, message, code="query", effect=effect, fingerprint=shortened(query, 60), cause=holder.name)


def _expressions(dashboard: Any) -> Iterator[str]:
    parts = [dashboard]
    for part in parts:
        if type(part) is list:
            parts += part
        elif type(part) is dict:
            parts += part.values()
            if type(part.get("expr")) is str:
                yield part["expr"]


def _regular_expressions(manifest: Manifest, fields: list[Field]) -> Iterator[Finding]:
    for at in fields:
        error = re2_error(at.known_text)
        if error:
            message = f"in {manifest}, {at.path[-1]} is not a regular expression: {error}"
            yield Finding(at, message, code="regex", effect=UNREADABLE)


def _provider_spec(request: Manifest, payload: Payload) -> Iterator[Finding]:
    """A name that resembles no known one may be newer than our list."""
    spec = request["spec"]["providerSpec"]
    known = {
        kind: entry["fields"] for entry in payload.release.entries("embedded/provider_specs") for kind in entry["names"]
    }
    unknown = partial(Finding, code="provider-spec", effect="the credentials will lack what it asks for")
    if spec["kind"].text not in known:
        hint = did_you_mean(spec["kind"].text, known)
        if hint:
            yield unknown(spec["kind"], f'{request} has the unknown provider "{spec["kind"].text}"{hint}')
        return
    paths = [path.split(".") for path in known[spec["kind"].text]]
    levels = [(spec, ["apiVersion", "kind", *(path[0] for path in paths)])]
    for key, at in spec.items():
        inner = [path[1] for path in paths if path[0] == key and path[1:]]
        levels += [(item, inner) for item in at if inner]
    for holder, names in levels:
        for key, at in holder.items():
            is_known = key.lower() in map(str.lower, names)
            if not is_known and (near_miss(key, names) or not may_be_newer(payload, request)):
                yield unknown(
                    at, f'the providerSpec of {request} has the unknown field "{key}"{did_you_mean(key, names)}'
                )
