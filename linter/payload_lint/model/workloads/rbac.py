"""Which bindings and roles allow a ServiceAccount to do something, as the API server's RBAC authorizer decides it."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import product
from typing import NamedTuple

from payload_lint.model.manifest.answers import NO, all_of, any_of, equal
from payload_lint.model.manifest.field import Field, Identity
from payload_lint.model.manifest.manifest import BINDINGS, ROLES, Manifest
from payload_lint.model.needs.needs import role_of
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.selectors import selects
from payload_lint.read.templates.unknowns import holds_unknown, is_unknown
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped

EVERYONE = ("system:authenticated", "system:serviceaccounts")

# The resources that the links of an operator's chain ask about. An index leaves out the rules for any other.
INDEXED_RESOURCES = {
    "*", "*/status", "clusteroperators", "clusteroperators/status", "securitycontextconstraints", "pods", "services",
    "endpoints", "endpointslices",
}  # fmt: skip

# A binding, then its role and any roles that the rule is aggregated through. A cluster needs all of them.
Grant = tuple[Manifest, ...]


class Request(NamedTuple):
    """What an account wants to do. `resource` may have a subresource, and `namespace` is empty for cluster scope."""

    verb: str
    group: str
    resource: str
    name: str = ""
    namespace: str = ""


def user_name(account: Identity) -> str:
    return f"system:serviceaccount:{account.namespace}:{account.name}"


def group_names(account: Identity) -> tuple[str, ...]:
    return (f"system:serviceaccounts:{account.namespace}", *EVERYONE)


def rule_allows(rule: Field, request: Request) -> bool:
    """Whether one rule of a role covers a request, or may once its values are known."""
    _, slash, subresource = request.resource.partition("/")
    resources = ["*", request.resource]
    if slash:
        resources.append(f"*/{subresource}")
    wanted = {"resources": resources, "verbs": ["*", request.verb], "apiGroups": ["*", request.group]}
    if rule["resourceNames"].is_set:
        wanted["resourceNames"] = [request.name]
    return all_of(any_of(map(rule[key].has, names)) for key, names in wanted.items()) is not NO


class Rbac:
    """The roles and bindings of all clusters. A role that no manifest defines or deletes may grant anything."""

    def __init__(self, manifests: Iterable[Manifest], release: Release) -> None:
        self._release = release
        relevant = [manifest for manifest in manifests if manifest.is_a(*ROLES, *BINDINGS)]
        self._roles = grouped((m for m in relevant if m.kind in ROLES), _stored_identity)
        self._cluster_roles = [m for m in relevant if m.kind == "ClusterRole" and not m.tombstone]
        self._bindings: dict[tuple[str, str], list[Manifest]] = {}
        self._scoped: dict[tuple[tuple[str, str], str], list[Manifest]] = {}
        self._granted: dict[tuple[tuple[str, str], Request], list[Grant]] = {}
        self._answers: dict[tuple[Manifest, Request], list[Grant]] = {}
        bindings = [m for m in relevant if m.kind in BINDINGS and not m.tombstone]
        self._unsettled = [b for b in bindings if holds_unknown([b["subjects"].value, b.metadata["namespace"].value])]
        for binding in bindings:
            for subject in dict.fromkeys(_subject(entry, binding) for entry in binding["subjects"]):
                self._bindings.setdefault(subject, []).append(binding)
                if binding.kind == "ClusterRoleBinding":
                    self._scoped.setdefault((subject, ""), []).append(binding)
                elif binding.namespace:
                    self._scoped.setdefault((subject, binding.namespace), []).append(binding)

    def bindings_of(self, account: Identity) -> list[Manifest]:
        """The bindings that name an account itself, and not a group that it is in."""
        return self._bindings.get(("User", user_name(account)), [])

    def grants(self, account: Identity, *requests: Request) -> list[Grant]:
        """Every way in which an account may be allowed one of some requests."""
        subjects = [("User", user_name(account)), *(("Group", name) for name in group_names(account))]
        bound = (subject for subject in subjects if subject in self._bindings)
        all_grants = [
            grant for subject in bound for request in requests for grant in self._of_subject(subject, request)
        ]
        for binding, request in product(self._unsettled, requests):
            if _may_bind(binding, account, request.namespace):
                all_grants += self._through(binding, Request(*request[:4]), to_everyone=False)
        return list(dict.fromkeys(all_grants))

    def _of_subject(self, subject: tuple[str, str], request: Request) -> list[Grant]:
        """What a group is given for the whole cluster is the same for every account and namespace, and is kept."""
        everywhere, to_everyone = Request(*request[:4]), subject[1] in EVERYONE
        if (subject, everywhere) not in self._granted:
            bindings = self._scoped.get((subject, ""), [])
            self._granted[subject, everywhere] = [
                g for b in bindings for g in self._through(b, everywhere, to_everyone)
            ]
        grants = list(self._granted[subject, everywhere])
        if request.namespace:
            for binding in self._scoped.get((subject, request.namespace), []):
                grants += self._through(binding, everywhere, to_everyone)
        return grants

    def _through(self, binding: Manifest, request: Request, to_everyone: bool) -> Iterator[Grant]:
        role = role_of(binding)
        if role is None:
            if binding["roleRef"]["kind"].is_unknown:
                yield (binding,)
        elif role in self._roles:
            for variant in self._roles[role]:
                is_unknown_here = variant.origin.is_index and request.resource not in INDEXED_RESOURCES
                if is_unknown_here and not variant.tombstone and not to_everyone:
                    yield (binding, variant)
                yield from ((binding, *roles) for roles in self._from_role(variant, request))
        elif self._may_allow(role.name, request, to_everyone):
            yield (binding,)

    def _from_role(self, role: Manifest, request: Request) -> list[Grant]:
        if role.tombstone:
            return []
        if (role, request) not in self._answers:
            self._answers[role, request] = [path for path in self._sources(role) if _role_allows(path[-1], request)]
        return self._answers[role, request]

    def _sources(self, role: Manifest) -> Iterator[Grant]:
        """The path to each role whose rules this one has. Aggregation replaces a role's own, and may be nested."""
        queue: list[Grant] = [(role,)]
        seen = {role}
        for path in queue:
            selectors = path[-1]["aggregationRule"]["clusterRoleSelectors"]
            if not selectors.is_set:
                yield path
                continue
            for other in self._cluster_roles:
                if other not in seen and any_of(selects(one, other.labels) for one in selectors) is not NO:
                    seen.add(other)
                    queue.append((*path, other))

    def _may_allow(self, role: str, request: Request, to_everyone: bool) -> bool:
        """For a role that no manifest defines. What every account is given is taken to be harmless."""
        asked = {"verbs": request.verb, "apiGroups": request.group, "resources": request.resource}
        for entry in self._release.entries("built_in_roles"):
            if any(fnmatchcase(role, name) for name in entry["names"]):
                return all(value in entry.get(field, [value]) for field, value in asked.items())
        return not to_everyone


@once_per_payload
def rbac_of(payload: Payload) -> Rbac:
    return Rbac(payload.with_index, payload.release)


def may_do(account: Identity, request: Request, namespace: str | None, rbac: Rbac) -> bool:
    """For an operand's namespace, or None for the cluster. One that is not known may be any where it has rights."""
    namespaces = [namespace or ""]
    if namespace == "" or is_unknown(namespace):
        namespaces = ["", *(binding.namespace for binding in rbac.bindings_of(account))]
    return bool(rbac.grants(account, *(request._replace(namespace=name) for name in namespaces)))


def _role_allows(role: Manifest, request: Request) -> bool:
    if not role.origin.has_content or role["rules"].is_open:
        return True
    return any(rule_allows(rule, request) for rule in role["rules"])


def _may_bind(binding: Manifest, account: Identity, namespace: str) -> bool:
    """Whether a binding with unknown values may give an account its role in a namespace."""
    if binding.kind == "RoleBinding" and (not namespace or binding.metadata["namespace"].equals(namespace) is NO):
        return False
    for entry in binding["subjects"]:
        home = entry["namespace"].text or binding.namespace
        if all_of([entry["name"].equals(account.name), equal(home, account.namespace)]) is not NO:
            return True
    return binding["subjects"].is_open


def _stored_identity(role: Manifest) -> Identity:
    return role.identity._replace(namespace="") if role.kind == "ClusterRole" else role.identity


def _subject(entry: Field, binding: Manifest) -> tuple[str, str]:
    """A subject as a user or a group. An account with no namespace is in that of its RoleBinding."""
    if entry["kind"].text != "ServiceAccount":
        return entry["kind"].text, entry["name"].text
    namespace = entry["namespace"].text
    if not namespace and binding.kind == "RoleBinding":
        namespace = binding.namespace
    return "User", user_name(Identity("", "ServiceAccount", namespace, entry["name"].text))
