"""The rule `suspicious-value`."""

import re
from collections.abc import Iterator
from typing import Any

from payload_lint import WORKLOADS, Code, Field, Finding, Payload, keys, near_miss, rule
from payload_lint.model.needs.references import fields_at
from payload_lint.util.wording import shortened
from payload_lint_rules.apply.violations import short_path

CODES = {
    "misspelt": Code("It is nearly one of the few words that its reader knows."),
    "unworkable": Code("It is well formed, and cannot work on some clusters or on any."),
}


@rule("suspicious-value", "warning", codes=CODES, origins=("payload", "operand"))
def suspicious_value(payload: Payload) -> Iterator[Finding]:
    """A value that the API server takes, and that the program which reads it does not.

    Among them are a quantity with the wrong unit, a star or a comma within a name in a role, a Service that is tied to
    one address family, and a misspelt severity or topology key. `values.yaml` in the release data lists them all.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
     rules:
     - apiGroups: [""]
       resources: [secrets]
    -  resourceNames: [lamp-*]
    +  resourceNames: [lamp-settings]
       verbs: [get]
    ```
    """
    for entry in payload.release.entries("values/values"):
        holders = _holders(entry["names"], payload.without_operands if "payload" in entry else payload)
        for holder in holders:
            for path in entry["at"]:
                for at in fields_at(holder, path):
                    yield from _judge(at, entry)


def _holders(names: list[str], payload: Payload) -> list[Field]:
    if names == ["pod"]:
        return [workload.pod for workload in payload.of_kind(*WORKLOADS)]
    if names == ["container"]:
        return [container for workload in payload.of_kind(*WORKLOADS) for container in workload.containers]
    return [manifest.at() for manifest in payload.of_kind(*names)]


def _judge(at: Field, entry: dict[str, Any]) -> Iterator[Finding]:
    text, words = keys.as_written(at.value), entry.get("near", ())
    if text in words or at.is_unknown:
        return
    meant = near_miss(text, words) if words else None
    if meant:
        code, remedy = "misspelt", f'write "{meant}"'
    elif "wrong" in entry and re.fullmatch(entry["wrong"], text):
        code, remedy = "unworkable", entry["fix"]
    else:
        return
    message = f'in {at.source}, {short_path(at)} is "{shortened(text, 80)}"'
    effect = entry["why"][0].lower() + entry["why"][1:].removesuffix(".")
    yield Finding(at, message, code=code, effect=effect, remedy=remedy, cause=effect)
