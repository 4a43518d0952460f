"""The rights that a change adds: in roles, through bindings, and in the cloud."""

from collections.abc import Iterable, Iterator
from itertools import product

from payload_lint.commands.diff.fields import ALL
from payload_lint.model.manifest.manifest import BINDINGS, ROLES, Manifest
from payload_lint.model.needs.needs import role_of
from payload_lint.model.payload import Payload
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed

_GRANTING_KEYS = {"action", "role", "roles", "predefinedRoles", "permissions", "dataPermissions"}
_EVERYTHING = ("*", "*", "*", "*")


def _new_grants(old: Manifest | None, new: Manifest) -> str:
    """What a role or a binding grants, or a CredentialsRequest asks for, that it did not."""
    if new.is_a("CredentialsRequest"):
        asked = set(_permissions(old)) if old else set()
        return listed(dict.fromkeys(name for name in _permissions(new) if name not in asked), most=ALL)
    if new.is_a(*BINDINGS):
        subjects = _new_subjects(old, new)
        role = f"{new['roleRef']['kind'].text} {new['roleRef']['name'].text}"
        return f"the {role} to {listed(subjects, most=ALL)}" if subjects else ""
    if not new.is_a(*ROLES):
        return ""
    old_grants = set(_grants(old)) if old else set()
    more = [grant for grant in _grants(new) if old_grants.isdisjoint(product(*((part, "*") for part in grant)))]
    verbs = {name: tuple(dict.fromkeys(g[2] for g in grants)) for name, grants in grouped(more, _target).items()}
    alike = grouped(verbs, verbs.__getitem__)
    phrases = [f"{listed(key, most=ALL)} on {listed(names, most=ALL)}" for key, names in alike.items()]
    if new["aggregationRule"] and not (old and old["aggregationRule"].value == new["aggregationRule"].value):
        phrases.append("the rights of the roles that it aggregates")
    return "; ".join(phrases)


def rights_through(binding: Manifest, payloads: list[Payload]) -> str:
    """What the role of a binding allows, if it is known."""
    role = role_of(binding)
    variants = (variant for payload in payloads for variant in payload.live_variants(role)) if role else ()
    return all_grants(variants)


def all_grants(variants: Iterable[Manifest]) -> str:
    """What the variants of a new object grant."""
    return gained_in((None, variant) for variant in variants)


def gained_in(pairs: Iterable[tuple[Manifest | None, Manifest]]) -> str:
    """What some variants of an object grant that the variants before them did not."""
    return "; ".join(dict.fromkeys(filter(None, (_new_grants(old, new) for old, new in pairs))))


def makes_cluster_admin(old: Manifest | None, new: Manifest, payload: Payload) -> bool:
    """Whether a change lets someone do anything on the whole cluster, by a new subject or by a role's new rule."""
    if new.is_a("ClusterRole"):
        return old is not None and _EVERYTHING in _grants(new) and _EVERYTHING not in _grants(old)
    if not new.is_a("ClusterRoleBinding") or not _new_subjects(old, new):
        return False
    role = role_of(new)
    if role is None:
        return False
    return role.name == "cluster-admin" or any(_EVERYTHING in _grants(one) for one in payload.live_variants(role))


def _new_subjects(old: Manifest | None, new: Manifest) -> list[str]:
    """If a binding names another role than it did, then all of its subjects gain rights."""
    had_the_role = _subjects(old) if old and role_of(old) == role_of(new) else {}
    return [subject for subject in _subjects(new) if subject not in had_the_role]


def _subjects(binding: Manifest) -> dict[str, None]:
    names = []
    for subject in binding["subjects"]:
        kind, name = subject["kind"].text, subject["name"].text
        namespace = subject["namespace"].text or binding.namespace
        names.append(f"{kind} {namespace}/{name}" if kind == "ServiceAccount" and namespace else f"{kind} {name}")
    return dict.fromkeys(names)


def _grants(role: Manifest) -> Iterator[tuple[str, ...]]:
    """Each is a group, a resource, a verb and a name."""
    for entry in role["rules"]:
        targets = entry["resources"].texts + entry["nonResourceURLs"].texts
        names = entry["resourceNames"].texts or ["*"]
        yield from product(entry["apiGroups"].texts or [""], targets, entry["verbs"].texts, names)


def _target(grant: tuple[str, ...]) -> str:
    _, resource, _, name = grant
    return resource if name == "*" else f"{resource} named {name}"


def _permissions(request: Manifest) -> Iterator[str]:
    """The actions and roles of every provider. What a statement denies is none."""
    spec = request["spec"]["providerSpec"]
    for _, part in spec.items():
        for item in part:
            if item["effect"].text != "Deny":
                yield from (at.text for at in item.strings() if not _GRANTING_KEYS.isdisjoint(at.path))
