"""The rule `suspicious-rbac`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Fix, Manifest, Payload, Related, SetValue, rule
from payload_lint.model.manifest.manifest import ROLES
from payload_lint.model.schema.kinds import plural_of
from payload_lint.util.wording import listed, near_miss, quoted

VERBS = ("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection")
VERSIONED = re.compile(r"(?:(.*)/)?v[0-9]+(?:(?:alpha|beta)[0-9]+)?|core")
RISK = "the role will grant more"
CODES = {
    "group": Code("The API group does not exist."),
    "resource": Code("The resource does not exist."),
    "verb": Code("The verb does not exist."),
    "wrong-group": Code("The resource is in another group."),
    "reader-writes": Code("A role that is aggregated into a read-only one grants more than reading."),
}


@rule("suspicious-rbac", "warning", codes=CODES)
def suspicious_rbac(payload: Payload) -> Iterator[Finding]:
    """An RBAC rule that names something which does not exist, or lets readers write.

    The API server accepts any string as a group, a resource or a verb. A group with a version, a resource in the
    singular, or a resource of another group grants nothing. In a group that is not in the payload, only the form of a
    name can be judged.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
     rules:
     - apiGroups: [apps]
    -  resources: [deployment]
    +  resources: [deployments]
       verbs: [get]
    ```

    Fix safety: unsafe. The role then grants more.
    """
    resources = _Resources(payload)
    for role in payload.of_kind(*ROLES):
        for entry in role["rules"]:
            groups = entry["apiGroups"].texts
            for group in entry["apiGroups"]:
                if (match := VERSIONED.fullmatch(group.text)) and (match[1] or "") not in groups:
                    yield _misspelt(group, "group", match[1] or "")
                elif (meant := resources.group_meant_by(group.text)) and meant not in groups:
                    yield _misspelt(group, "group", meant)
            for verb in () if {*VERBS, "*"}.issuperset(entry["verbs"].texts) else entry["verbs"]:
                if verb.text not in VERBS and not entry["nonResourceURLs"] and (meant := near_miss(verb.text, VERBS)):
                    yield _misspelt(verb, "verb", meant)
            if groups and all(group in resources.by_group for group in groups):
                yield from resources.unknown_resources(entry, groups)
            elif groups and "*" not in groups:
                yield from (found for at in entry["resources"] for found in _singular(at, resources.names))
        yield from _reader_writes(role, payload)


def _singular(at: Field, known: set[str]) -> Iterator[Finding]:
    """A resource's name is a plural, and nearly every plural ends in s, or in data."""
    name, slash, subresource = at.text.partition("/")
    meant = plural_of(name) + slash + subresource
    if re.fullmatch("[a-z]+[a-rt-z](?<!data)", name) and name not in known and meant not in at.parent.texts:
        finding = _misspelt(at, "resource", meant)
        yield finding._replace(
            message=f'{at.source} names the resource "{at.text}", which is not a plural', evidence="guess"
        )


def _reader_writes(role: Manifest, payload: Payload) -> Iterator[Finding]:
    label = next((key for key in payload.release.names("reader_roles") if role.labels.get(key) == "true"), None)
    for entry in role["rules"] if label else ():
        writing = {*entry["verbs"].texts} & {*VERBS[3:], "*"}
        # A review is created, and stores nothing.
        if changed := [name for name in entry["resources"].texts if writing and not name.endswith("reviews")]:
            yield Finding(
                entry["verbs"],
                f"{role} is part of a read-only role, and grants {quoted(writing)} on {listed(changed, most=3)}",
                code="reader-writes",
                related=[Related(role.metadata["labels"][label or ""], "it is aggregated by this label")],
                effect="every reader will be able to change them",
                remedy="grant get, list and watch only",
                fingerprint=changed[0],
                cause=role.name,
            )


class _Resources:
    """The resources of the groups that we know."""

    def __init__(self, payload: Payload) -> None:
        self._built_in = payload.kinds.built_in_groups
        self.by_group: dict[str, set[str]] = {group: set() for group in self._built_in}
        self._plurals = payload.kinds.plurals
        for api, kind in payload.kinds.known.items():
            self.by_group.setdefault(api.group, set()).add(kind.plural)
        for entry in payload.release.entries("virtual_resources"):
            self.by_group.setdefault(entry["group"], set()).update(entry["names"])
        self.names = set[str]().union(*self.by_group.values())

    def group_meant_by(self, group: str) -> str | None:
        """Only among OpenShift's groups: other projects have many with names alike that we do not know."""
        return (
            None
            if group in self.by_group
            else near_miss(group, (g for g in self.by_group if g.endswith(".openshift.io")))
        )

    def unknown_resources(self, entry: Field, groups: list[str]) -> Iterator[Finding]:
        """A rule is the product of its groups and resources, so a resource need be in only one of the groups."""
        known = set().union(*(self.by_group[group] for group in groups))
        named = entry["resources"].texts
        for resource in entry["resources"]:
            name, slash, subresource = resource.text.partition("/")
            if name in known or name in ("", "*"):
                continue
            # Operators add kinds to their own groups at run time, so there we trust only what is sure to be wrong.
            closed = self._built_in.issuperset(groups)
            singular = next(filter(None, (self._plurals.get((group, name.lower())) for group in groups)), None)
            homes = [group for group, names in self.by_group.items() if name in names]
            if not closed and len(homes) > 1:  # a common name, such as "configs", may be in this group too
                homes = [group for group in homes if group in ("", "apps")]
            doubled = name[:-1] if name.endswith("ss") and name[:-1] in known else None
            if meant := singular or doubled or (near_miss(name, known) if closed and not homes else None):
                if meant + slash + subresource not in named:
                    yield _misspelt(resource, "resource", meant + slash + subresource)
            elif homes and not _granted(entry.parent, name, homes):
                message = f'{entry.source} names "{name}" in the wrong group; it is in {quoted(homes, "or")}'
                yield Finding(
                    resource,
                    message,
                    code="wrong-group",
                    effect="that part of the rule grants nothing",
                    fingerprint=name,
                    cause=str(entry.source),
                )
            elif not homes:
                yield from _singular(resource, self.names)


def _granted(rules: Field, resource: str, homes: list[str]) -> bool:
    """Whether another rule of the role has the resource in its right group."""
    return any({resource, "*"} & {*r["resources"].texts} and {"*", *homes} & {*r["apiGroups"].texts} for r in rules)


def _misspelt(at: Field, noun: str, meant: str) -> Finding:
    return Finding(
        at,
        f'{at.source} names the {noun} "{at.text}", which does not exist',
        code=noun,
        effect="that part of the rule grants nothing",
        remedy=f'write "{meant}"',
        fix=Fix([SetValue(at, meant)], RISK),
        fingerprint=at.text,
        cause=at.text,
    )
