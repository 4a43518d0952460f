"""The rule `suspicious-rbac`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product

from payload_lint import (
    CRD,
    ROLES,
    Code,
    Field,
    Finding,
    Fix,
    Manifest,
    Payload,
    Related,
    SetValue,
    listed,
    near_miss,
    quoted,
    rule,
)
from payload_lint.model.manifest.answers import NO, any_of
from payload_lint.model.manifest.manifest import any_from_index
from payload_lint.model.schema.kinds import plural_of

VERBS = ("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection")
VERSIONED = re.compile(r"(?:(.*)/)?v[0-9]+(?:(?:alpha|beta)[0-9]+)?|core")
_LONG_NAME = 20
RISK = "the role will grant more"
_odd_name = partial(Code, default_in_bundles=False)  # a bundle's roles also name other products' APIs
CODES = {
    "group": _odd_name("The API group does not exist.", rests_on_data=True),
    "resource": _odd_name(
        "The resource does not exist.",
        rests_on_data=True,
        assumes="the name is meant as a resource of the API server, and not as a word that a gateway or a proxy checks",
    ),
    "verb": _odd_name("The verb does not exist.", rests_on_data=True),
    "wrong-group": _odd_name(
        "The resource is in another group.", remedy="name the resource's own group", rests_on_data=True
    ),
    "no-status": _odd_name(
        "It grants writing a status that the CRD does not serve.",
        assumes="the operator writes the status through the subresource",
    ),
    "resource-name": _odd_name(
        "A name in `resourceNames` is nearly that of a known object.",
        assumes="no object of this name is created at run time",
    ),
    "reader-writes": Code("A role that is aggregated into a read-only one grants more than reading."),
}


@rule("suspicious-rbac", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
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

    Fix safety: unsafe. The role then grants more. A name that may be right as it is gets no fix.
    """
    known = _Resources(payload)
    for role in payload.of_kind(*ROLES):
        for entry in role["rules"]:
            yield from _groups(entry, known)
            yield from _verbs(entry)
            yield from _resources(entry, known)
            yield from _status(role, entry, known, payload)
            yield from _resource_names(entry, known, payload)
        yield from _reader_writes(role, payload)


def _groups(entry: Field, known: "_Resources") -> Iterator[Finding]:
    for at in entry["apiGroups"]:
        versioned = VERSIONED.fullmatch(at.text)
        meant = (versioned[1] or "") if versioned else known.group_meant_by(at.text)
        if meant is not None and meant not in entry["apiGroups"].texts:
            yield _misspelt(at, "group", meant)


def _verbs(entry: Field) -> Iterator[Finding]:
    if entry["nonResourceURLs"]:
        return  # its verbs are those of HTTP
    for at in (at for at in entry["verbs"] if at.text not in VERBS):
        meant = near_miss(at.text, VERBS)
        if meant:
            yield _misspelt(at, "verb", meant)


def _resources(entry: Field, known: "_Resources") -> Iterator[Finding]:
    """A rule is the product of its groups and resources, so a resource need be in only one of the groups."""
    groups = entry["apiGroups"].texts
    if not groups or "*" in groups:
        return
    if not all(group in known.by_group for group in groups):
        for at in entry["resources"]:
            yield from _singular(at, known.names)
        return
    served = {"", "*"}.union(*(known.by_group[group] for group in groups))
    for at in entry["resources"]:
        name, slash, subresource = at.text.partition("/")
        if name in served:
            continue
        homes = known.homes_of(name, groups)
        meant = known.resource_meant_by(name, groups, served)
        if meant:
            if meant + slash + subresource not in entry["resources"].texts:
                yield _misspelt(at, "resource", meant + slash + subresource)
        elif not homes:
            yield from _singular(at, known.names)
        elif not _granted(entry.parent, name, homes):
            yield Finding(
                at,
                f'{entry.source} names "{name}" in the wrong group; it is in {quoted(homes, "or")}',
                code="wrong-group",
                effect="that part of the rule grants nothing",
                fingerprint=name,
                cause=f"{entry.source['kind'].text} {entry.source['metadata']['name'].text}",
            )


def _singular(at: Field, known: set[str]) -> Iterator[Finding]:
    """A resource's name is a plural, and nearly every plural ends in s, or in data."""
    name, slash, subresource = at.text.partition("/")
    meant = plural_of(name) + slash + subresource
    if re.fullmatch("[a-z]+[a-rt-z](?<!data)", name) and name not in known and meant not in at.parent.texts:
        yield _perhaps_misspelt(at, "resource", meant)._replace(
            message=f'{at.source} names the resource "{at.text}", which is not a plural'
        )


def _status(role: Manifest, entry: Field, known: "_Resources", payload: Payload) -> Iterator[Finding]:
    if {"update", "patch", "*"}.isdisjoint(entry["verbs"].texts):
        return
    for at in (at for at in entry["resources"] if at.text.endswith("/status")):
        apis = [known.apis.get((group, at.text.removesuffix("/status"))) for group in entry["apiGroups"].texts]
        crds = [crd for api in apis if api for crd in payload.kinds.known[api].crds]
        versions = [version for crd in crds for version in crd["spec"]["versions"]]
        has_field = any("status" in version["schema"]["openAPIV3Schema"]["properties"] for version in versions)
        if has_field and not any_from_index(crds) and not any("status" in one["subresources"] for one in versions):
            yield Finding(
                at,
                f"{role} grants writing {at.text}, but {crds[0]} has no status subresource",
                code="no-status",
                evidence="guess",
                related=[Related(crds[0]["spec"]["versions"], "none of these versions has the status subresource")],
                effect="every such write will get 404",
                remedy="add subresources: {status: {}} to the CRD",
                fingerprint=at.text,
                cause=at.text,
            )


def _resource_names(entry: Field, known: "_Resources", payload: Payload) -> Iterator[Finding]:
    """Only for one kind of the whole cluster, whose objects the payload shows."""
    if not entry["resourceNames"]:
        return
    apis = {known.apis.get(pair) for pair in product(entry["apiGroups"].texts, entry["resources"].texts)} - {None}
    api = apis.pop() if len(apis) == 1 else None
    if api is None or payload.kinds.known[api].namespaced:
        return
    for at in entry["resourceNames"]:
        target = api._replace(name=at.text)
        meant = at.text and not payload.providers.of(target) and payload.providers.meant_by(target)
        if meant and meant not in entry["resourceNames"]:
            yield _perhaps_misspelt(at, api.kind, meant)._replace(code="resource-name")


def _reader_writes(role: Manifest, payload: Payload) -> Iterator[Finding]:
    labels = [key for key in payload.release.names("reader_roles") if role.labels.get(key) == "true"]
    if not labels:
        return
    for entry in role["rules"]:
        writing = {*entry["verbs"].texts} & {"create", "update", "patch", "delete", "deletecollection", "*"}
        # A review is created, and stores nothing.
        changed = [name for name in entry["resources"].texts if not name.endswith("reviews")]
        if writing and changed:
            yield Finding(
                entry["verbs"],
                f"{role} is part of a read-only role, and grants {quoted(writing)} on {listed(changed, most=3)}",
                code="reader-writes",
                related=[
                    Related(role.metadata["labels"][labels[0]], "this label adds the role's rules to a read-only role")
                ],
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
        self.apis = {(api.group, kind.plural): api for api, kind in payload.kinds.known.items()}
        for api, kind in payload.kinds.known.items():
            self.by_group.setdefault(api.group, set()).add(kind.plural)
        for crd in payload.component.past_of_kind(CRD):  # that it is gone is no sign of a wrong name
            plural, _, group = crd.name.partition(".")
            self.by_group.setdefault(group, set()).add(plural)
        for entry in payload.release.entries("virtual_resources"):
            self.by_group.setdefault(entry["group"], set()).update(entry["names"])
        self.names = set[str]().union(*self.by_group.values())

    def group_meant_by(self, group: str) -> str | None:
        """Only among OpenShift's groups: other projects have many with names alike that we do not know."""
        if group in self.by_group:
            return None
        return near_miss(group, (other for other in self.by_group if other.endswith(".openshift.io")))

    def homes_of(self, name: str, groups: list[str]) -> list[str]:
        """The groups to which a resource belongs, if it is sure not to be in the given ones too."""
        homes = [group for group, names in self.by_group.items() if name in names]
        # Operators add kinds to their own groups at run time, and a common name such as "configs" may be among them.
        if len(homes) > 1 and not self._built_in.issuperset(groups):
            return [group for group in homes if group in ("", "apps")]
        return homes

    def resource_meant_by(self, name: str, groups: list[str], served: set[str]) -> str | None:
        """The plural of a singular, or of a plural that has been doubled.

        Outside the built-in groups, a short name that is nearly a known one may be a kind that we do not know.
        """
        for group in groups:
            if self._plurals.get((group, name.lower())):
                return self._plurals[group, name.lower()]
        if name.endswith("ss") and name[:-1] in served:
            return name[:-1]
        if (self._built_in.issuperset(groups) or len(name) >= _LONG_NAME) and name not in self.names:
            return near_miss(name, served)
        return None


def _granted(rules: Field, resource: str, homes: list[str]) -> bool:
    """Whether another rule of the role may have the resource in its right group."""
    for entry in rules:
        has_resource = any_of(map(entry["resources"].has, [resource, "*"]))
        has_group = any_of(map(entry["apiGroups"].has, [*homes, "*"]))
        if has_resource is not NO and has_group is not NO:
            return True
    return rules.is_open


def _perhaps_misspelt(at: Field, noun: str, meant: str) -> Finding:
    """The grant may work as it is, so no fix rewrites it. A gateway, for one, may check any word as a resource."""
    return _misspelt(at, noun, meant)._replace(
        evidence="guess",
        effect="if the name is a mistake, that part of the rule grants nothing",
        remedy=f'if "{meant}" is meant, write that',
        fix=None,
    )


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
