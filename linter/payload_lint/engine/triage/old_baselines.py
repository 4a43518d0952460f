"""In baselines of formats 1 and 2, the `detail` of some rules was a sentence. This reads the fingerprint out of it.

The sentences are those that released versions wrote, so the patterns never change, whatever the rules say today.
"""

import re

_RULE_NAME = r"((?:.*?: )??)"  # of an alerting or recording rule; a query in a ConfigMap has none
_IDENTITY = [(r'(.*?) "(.*)"', r"\1/\2"), (r"the kind ([^.]*)\..*", r"\1/")]

# For each rule, the first pattern that matches a whole detail gives its fingerprint.
_MIGRATIONS = {
    "alert-convention": [
        (r"(.*): a CamelCase name", r"\1: name"),
        (r"(.*): an HTTP runbook_url", r"\1: runbook"),
        (r"(.*): a (severity|namespace|summary|description)\b.*", r"\1: \2"),
    ],
    "change-not-applied": [
        (r'(?:drops|changes) the (label|annotation) "(.*)"', r"\1s \2"),
        (r'drops the pod (label|annotation) "(.*)"', r"template.\1s \2"),
        (r'drops the node selector "(.*)"', r"nodeSelector \1"),
        (r'drops the key "(.*)"', r"data \1"),
        (r'drops the tag "(.*)"', r"tags \1"),
        (r'changes the referencePolicy of the tag "(.*)"', r"referencePolicy \1"),
        (r"changes its account through serviceAccount", "serviceAccount"),
        (r"changes a container's runAsGroup", "securityContext runAsGroup"),
        (r'(?:drops|changes) the securityContext field "(.*)"', r"securityContext \1"),
        (r"changes the order of its init containers", "initContainers"),
        (r'drops or edits its toleration of "every taint"', "tolerations"),
        (r'drops or edits its toleration of "(.*)"', r"tolerations \1"),
        (r"drops (?:a mapping|a list) from (\S+)", r"\1"),
        (r"drops (.*) from (\S+)", r"\2 \1"),
        (r'changes (\S+) of "(.*)"', r"\1 \2"),
        (r"(?:drops|changes) (.*)", r"\1"),
    ],
    "contradictory-schema": [(r"the root (.*)", r". \1")],
    "override-collision": _IDENTITY,
    "override-unmatched": _IDENTITY,
    "rbac-wildcard": [(r'([^\s,]*).*? in "([^"]*)".*', r"\1/\2"), (r"([^\s,]*).*", r"\1")],
    "suspicious-alert-text": [
        (r"(.*?): names the node (\S+)", r"\1: \2"),
        (r"(.*?): has a dollar sign before .*", r"\1: ${{"),
        (r"(.*?): has (\S+) outside .*", r"\1: \2"),
        (r"(.*?): has the field (\S+), .*", r"\1: \2"),
        (r"(.*?): holds \$value, .*", r"\1: $value"),
        (r"(.*?): prints the label (\S+), .*", r"\1: \2"),
    ],
    "suspicious-promql": [
        (_RULE_NAME + r"compares with bool, .*", r"\1bool"),
        (_RULE_NAME + r"compares (\S+) with the literal text (.*)", r"\1\2 \3"),
        (_RULE_NAME + r"uses (\S+), which release \S+ does not have", r"\1\2"),
        (_RULE_NAME + r"groups by (\S+), which is gone by then", r"\1\2"),
        (_RULE_NAME + r"takes (\S+) of the counter (\S+), .*", r"\1\2 \3"),
        (_RULE_NAME + r"takes a quantile of buckets .*", r"\1le"),
        (_RULE_NAME + r"joins two sides with (\S+), and only one has the label (\S+)", r"\1\2 \3"),
    ],
    "unevictable-pod": [(r"every taint", "*")],
    "unlisted-object": _IDENTITY,
}


def without_wording(rule: str, detail: str) -> str:
    """The detail as format 3 has it. For a finding with no object, it starts with a file's name and a colon."""
    file = ""
    if rule.startswith("override-"):
        match = re.fullmatch(r'([^"]*:)(.*)', detail, re.DOTALL)
        if match:
            file, detail = match.groups()
    for pattern, fingerprint in _MIGRATIONS.get(rule, []):
        match = re.fullmatch(pattern, detail, re.DOTALL)
        if match:
            return file + match.expand(fingerprint)
    return file + detail
