"""Writes an object with one of its parts unknown, in the forms that operators use; and puts faults into workloads."""

import json
from typing import NamedTuple

SCALAR_FORMS = ("${CHOSEN}", '"${CHOSEN}"', "${CHOSEN:=1}", "{{ .Chosen }}", "{{ .chosen | quote }}", "REPLACE_ME")
BLOCK_FORMS = (
    " {{ toJson .Chosen }}",
    " {{- toYaml .Chosen | nindent WIDTH }}",
    "\n{{ toYaml .Chosen | indent WIDTH }}",
    "\nBLANKS${CHOSEN}",
)
ENTRY_FORMS = (
    "{{ toYaml .Chosen | indent WIDTH }}",
    'BLANKS{{- include "chosen" . | nindent WIDTH }}',
    'BLANKS{{ template "chosen" . }}',
    "${CHOSEN_LINES}",
)
UNKNOWN_KEY = "BLANKS${KEY}: ${VALUE}"


class Hidden(NamedTuple):
    """The part at `path` is written as `form`. One of the ENTRY_FORMS stands for its key or its dash too.

    With `is_beside`, the part stays, and the form follows it as a further entry.
    """

    path: tuple
    form: str
    is_beside: bool = False


def paths_in(value, path=()):
    """The key path and the value of each part."""
    if isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, step), part
            yield from paths_in(part, (*path, step))


def hide(rng, path, value, has_own_braces, whole_entry=True):
    """A way to hide a part. A file with another program's braces cannot be made a Go template."""
    forms = BLOCK_FORMS if isinstance(value, dict | list) else (*SCALAR_FORMS, half_unknown(value))
    if whole_entry and rng.random() < 0.3:
        forms = ENTRY_FORMS
    return Hidden(path, rng.choice([form for form in forms if not (has_own_braces and "{{" in form)]))


def half_unknown(value):
    """A text with its second half unknown."""
    if not isinstance(value, str) or "{" in value or "$" in value:
        return SCALAR_FORMS[0]
    return json.dumps(value[: len(value) // 2] + "${CHOSEN}", ensure_ascii=False)


def as_yaml(body, hidden=None):
    return "".join(_lines(body, (), hidden))


def _lines(holder, path, hidden):
    blanks = "  " * len(path)
    for step, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        here = (*path, step)
        start = blanks + (f"{_scalar(step)}:" if isinstance(holder, dict) else "-")
        form = hidden.form if hidden and hidden.path == here else None
        if form and hidden.is_beside:
            yield from _lines({step: value} if isinstance(holder, dict) else [value], path, None)
            yield _indented(form, blanks)
        elif form in ENTRY_FORMS:
            yield _indented(form, blanks)
        elif form in BLOCK_FORMS:
            yield start + _indented(form, blanks + "  ")
        elif form:
            yield f"{start} {form}\n"
        elif value and isinstance(value, dict | list):
            yield start + "\n"
            yield from _lines(value, here, hidden)
        else:
            yield f"{start} {_scalar(value)}\n"


def _scalar(value):
    is_plain_key = isinstance(value, str) and value in ("apiVersion", "kind", "metadata", "spec")
    return value if is_plain_key else json.dumps(value, ensure_ascii=False)


def _indented(form, blanks):
    return form.replace("WIDTH", str(len(blanks))).replace("BLANKS", blanks) + "\n"


# Each fault changes a workload's spec or its first container, and returns the keys whose values have a bearing on it.


def containers_lack_their_dash(spec, container):
    spec["template"]["spec"]["containers"] = container
    return ()


def env_is_a_mapping(spec, container):
    container["env"] = {"name": "COLOUR", "value": "amber"}
    return ()


def wrong_pull_policy(spec, container):
    container["imagePullPolicy"] = "IF_NOT_PRESENT"
    return ("imagePullPolicy",)


def misspelt_key(spec, container):
    container["workingdirr"] = "/tmp"
    return ()


def port_in_words(spec, container):
    container["ports"] = [{"name": "web", "containerPort": "eighty"}]
    return ("containerPort",)


def probe_with_two_handlers(spec, container):
    container["startupProbe"] = {"httpGet": {"port": 80, "path": "/"}, "tcpSocket": {"port": 80}, "periodSeconds": 5}
    return ()


def probe_names_no_port(spec, container):
    container["ports"] = [{"name": "web", "containerPort": 8081}]
    container["startupProbe"] = {"httpGet": {"port": "wbe", "path": "/"}}
    return ("ports.name", "httpGet.port")


def selector_misses_its_pods(spec, container):
    spec["selector"] = {"matchLabels": {"colour": "amber", "shape": "round"}}
    spec["template"].setdefault("metadata", {})["labels"] = {"colour": "violet", "shape": "round", "size": "small"}
    return ("colour",)


def value_beside_value_from(spec, container):
    source = {"secretKeyRef": {"name": "colours", "key": "first", "optional": True}}
    container["env"] = [{"name": "COLOUR", "value": "amber", "valueFrom": source}]
    return ("env.value",)


def variable_set_twice(spec, container):
    container["env"] = [{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]
    return ("env.name", "env.value")


def request_above_limit(spec, container):
    container["resources"] = {"requests": {"cpu": "1", "memory": "2Gi"}, "limits": {"memory": "1Gi"}}
    return ("memory",)


def toleration_with_value(spec, container):
    spec["template"]["spec"]["tolerations"] = [{"key": "lamp", "operator": "Exists", "value": "on"}]
    return ("operator", "tolerations.value")


def volume_with_two_sources(spec, container):
    volumes = spec["template"]["spec"].get("volumes")
    extra = {"name": "twice", "hostPath": {"path": "/a"}, "emptyDir": {"medium": "Memory"}}
    spec["template"]["spec"]["volumes"] = [*volumes, extra] if isinstance(volumes, list) else [extra]
    return ()


def program_with_a_blank(spec, container):
    container["command"] = ["lamp start"]
    container["args"] = ["--colour=amber"]
    return ("command", "args")


FAULTS = (
    containers_lack_their_dash,
    env_is_a_mapping,
    wrong_pull_policy,
    misspelt_key,
    port_in_words,
    probe_with_two_handlers,
    probe_names_no_port,
    selector_misses_its_pods,
    value_beside_value_from,
    variable_set_twice,
    request_above_limit,
    toleration_with_value,
    volume_with_two_sources,
    program_with_a_blank,
)
