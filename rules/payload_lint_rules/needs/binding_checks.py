"""Bindings that grant to nobody, or on too few clusters."""

from collections.abc import Iterator
from operator import attrgetter

from payload_lint import BINDINGS, WORKLOADS, Cluster, Finding, Identity, Manifest, Payload, Related, grouped
from payload_lint.model.guesses import is_operator_namespace, may_be_embedded, may_be_unread
from payload_lint.model.hints import hint_for, unbound_namesake
from payload_lint.model.manifest.manifest import identify
from payload_lint.model.needs.needs import accounts_of
from payload_lint.model.needs.providers import MOST_HINTS
from payload_lint.model.needs.unmet import unmet_conditions
from payload_lint.model.workloads.chain import cluster_with
from payload_lint.model.workloads.services import prometheus_account
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint_rules.monitoring.monitoring_not_wired import scraping_faults
from payload_lint_rules.operator.operator_rbac import rights_faults


def missing_subjects(payload: Payload) -> Iterator[Finding]:
    for binding in payload.of_kind(*BINDINGS):
        for at, account in accounts_of(binding):
            namespace = identify("Namespace", "", account.namespace)
            if is_unknown(account.name) or is_unknown(account.namespace):
                continue
            if payload.providers.of(account) or may_be_unread(payload, account) or may_be_embedded(payload, account):
                continue
            is_placed = payload.providers.of(namespace) or payload.providers.setting_for(namespace)
            if is_placed or (binding.origin.is_operand and unbound_namesake(payload, account)):
                missing, key, suspect = account, "name", _is_suspect(account, binding, payload)
            else:  # if it is the binding's own namespace, missing-dependency says so
                missing, key = namespace, "namespace"
                suspect = account.namespace != binding.namespace and not may_be_unread(payload, namespace)
                if binding.origin.is_operand and not _is_misspelt(namespace, payload):
                    continue  # the operator or OLM makes it, or the operator puts another in its place
            if suspect:
                hint = hint_for(payload, missing)
                yield Finding(
                    at[key],
                    f"a subject of {binding} needs {missing.qualified}, which nothing provides{hint}",
                    code="subject",
                    evidence="guess",
                    effect="the binding will grant nothing to that account",
                    remedy="correct the name, or ship the object",
                    fingerprint=account.name,
                    cause=missing.address,
                )


def _is_misspelt(namespace: Identity, payload: Payload) -> bool:
    return namespace.name not in payload.in_namespace and payload.providers.meant_by(namespace) is not None


def _is_suspect(account: Identity, binding: Manifest, payload: Payload) -> bool:
    """Operators create their operands' accounts, so a missing one counts only if there is a sign of a mistake."""
    shipped = payload.in_component[binding.file.component]
    ships_elsewhere = any(m.is_a("ServiceAccount") and m.name == account.name for m in shipped)
    is_prometheus = account.name == prometheus_account(payload.release).name
    neighbours = payload.among(account.namespace, "ServiceAccount")
    is_cut_short = any(m.origin.is_operand and m.name.endswith(f"-{account.name}") for m in neighbours)
    if binding.origin.is_operand:
        ships_elsewhere = False  # operators give an account of one name to several namespaces
    if ships_elsewhere or is_cut_short or is_prometheus or is_operator_namespace(payload, account.namespace):
        return True
    if not payload.providers.can_hint(account):
        payload.solver.given_up.add(f"the search for misspelt subjects of bindings, after {MOST_HINTS} missing objects")
    return bool(hint_for(payload, account))


def narrow_bindings(payload: Payload) -> Iterator[Finding]:
    # What a binding's absence does to an operator or to a monitor's targets is reported as such.
    reported = [fault for fault in rights_faults(payload) + scraping_faults(payload) if cluster_with(fault, payload)]
    explained = {manifest for fault in reported for group in fault.fixed_by for manifest in group}
    for user, bindings in users_of_bindings(payload):
        own = [binding for binding in bindings if binding.file.component == user.file.component]
        for binding, witness in _left_out_bindings(user, own, payload):
            if binding not in explained:
                yield Finding(
                    binding.metadata["annotations"],
                    f"{binding} is left out of clusters that get {user}, which relies on it",
                    code="narrow-binding",
                    related=[Related(user.title, f"{user} lacks the binding's rights on those clusters")],
                    witness=witness,
                    remedy="give the binding and its role the same annotations",
                )


def _left_out_bindings(
    user: Manifest, bindings: list[Manifest], payload: Payload
) -> Iterator[tuple[Manifest, Cluster]]:
    """Some binding must always be there, and each must be in every profile.

    An extra one for a capability is normal. So is one for a preview feature, unless the user is a preview itself.
    """
    causes_for_each = ["profile"]
    if user.condition.is_feature_gated:
        causes_for_each.append("feature-set")
    demands = [(bindings, ["profile", "feature-set", "capability"])]
    demands += [(variants, causes_for_each) for variants in grouped(bindings, attrgetter("identity")).values()]
    for variants, causes in demands:
        offered = [binding.inclusion.as_provider for binding in variants]
        for unmet in unmet_conditions(payload.solver, user.condition, offered):
            if unmet.cause in causes and not unmet.future_hosted:
                yield variants[unmet.nearest], unmet.witness


def users_of_bindings(payload: Payload) -> Iterator[tuple[Manifest, list[Manifest]]]:
    """Each workload with the bindings of its account, and each monitor with those of Prometheus beside it."""
    for workload in payload.of_kind(*WORKLOADS):
        yield workload, payload.bindings.get(workload.service_account, [])
    scraping = grouped(payload.bindings.get(prometheus_account(payload.release), []), lambda binding: binding.namespace)
    for monitor in payload.of_kind("ServiceMonitor"):
        yield monitor, scraping.get(monitor.namespace, [])
