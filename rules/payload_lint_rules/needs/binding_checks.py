"""Bindings that grant to nobody, or on too few clusters."""

from collections.abc import Iterator

from payload_lint import Finding, Identity, Manifest, Payload, Related
from payload_lint.model.guesses import is_operator_namespace, may_be_embedded, may_be_unread
from payload_lint.model.manifest.manifest import BINDINGS, WORKLOADS, identify
from payload_lint.model.needs.needs import accounts_of
from payload_lint.model.needs.providers import MOST_HINTS
from payload_lint.model.needs.unmet import unmet_conditions
from payload_lint.model.workloads.chain import breaks
from payload_lint.model.workloads.services import prometheus_account
from payload_lint.util.grouping import grouped


def missing_subjects(payload: Payload) -> Iterator[Finding]:
    for binding in payload.of_kind(*BINDINGS):
        for at, account in accounts_of(binding):
            namespace = identify("Namespace", "", account.namespace)
            if payload.providers.of(account) or may_be_unread(payload, account) or may_be_embedded(payload, account):
                continue
            if payload.providers.of(namespace) or payload.providers.setting_for(namespace):
                missing, key, suspect = account, "name", _is_suspect(account, binding, payload)
            else:  # if it is the binding's own namespace, missing-dependency says so
                missing, key = namespace, "namespace"
                suspect = account.namespace != binding.namespace and not may_be_unread(payload, namespace)
            if suspect:
                hint = payload.providers.hint(missing)
                yield Finding(
                    at[key],
                    f"a subject of {binding} needs {missing.qualified}, which nothing provides{hint}",
                    code="subject",
                    evidence="guess",
                    effect="the binding will grant nothing to that account",
                    remedy="correct the name, or ship the object",
                    fingerprint=account.name,
                    cause=missing.qualified,
                )


def _is_suspect(account: Identity, binding: Manifest, payload: Payload) -> bool:
    """Operators create their operands' accounts, so a missing one counts only if there is a sign of a mistake."""
    shipped = payload.in_component[binding.file.component]
    elsewhere = account.name == prometheus_account(payload.release).name or any(
        m.is_a("ServiceAccount") and m.name == account.name for m in shipped
    )
    if elsewhere or is_operator_namespace(payload, account.namespace):
        return True
    if not payload.providers.can_hint(account):
        payload.solver.cut_offs.add(f"the search for misspelt subjects of bindings, after {MOST_HINTS} missing objects")
    return bool(payload.providers.hint(account))


def narrow_bindings(payload: Payload) -> Iterator[Finding]:
    # What a binding's absence does to an operator or to a monitor's targets is reported as such.
    reported = [found for found in breaks(payload, "rights", "scraping") if found.cures and found.witness(payload)]
    explained = {manifest for found in reported for cure in found.cures for manifest in cure}
    for user, bindings in users_of_bindings(payload):
        own = [binding for binding in bindings if binding.file.component == user.file.component]
        # Some binding must always be there. An extra one for a capability is normal, and so is one for a preview
        # feature, unless the workload is a preview itself.
        each = ("profile", "feature-set") if user.condition.is_feature_gated else ("profile",)
        demands = [
            (own, ("profile", "feature-set", "capability")),
            *((v, each) for v in grouped(own, lambda b: b.identity).values()),
        ]
        for variants, causes in demands:
            for short in unmet_conditions(
                payload.solver, user.condition, [binding.inclusion.offered for binding in variants]
            ):
                if short.cause in causes and not short.future_hosted and variants[short.nearest] not in explained:
                    yield Finding(
                        variants[short.nearest].metadata["annotations"],
                        f"{variants[short.nearest]} is left out of clusters that get {user}, which relies on it",
                        code="narrow-binding",
                        related=[Related(user.title, "goes without these rights there")],
                        witness=short.witness,
                        remedy="give the binding and its role the same annotations",
                    )


def users_of_bindings(payload: Payload) -> Iterator[tuple[Manifest, list[Manifest]]]:
    """Each workload with the bindings of its account, and each monitor with those of Prometheus beside it."""
    for workload in payload.of_kind(*WORKLOADS):
        yield workload, payload.bindings.get(workload.service_account, [])
    scraping = grouped(payload.bindings.get(prometheus_account(payload.release), []), lambda binding: binding.namespace)
    for monitor in payload.of_kind("ServiceMonitor"):
        yield monitor, scraping.get(monitor.namespace, [])
