"""References that the API server accepts, and that then lead nowhere."""

from collections.abc import Iterator

from payload_lint import (
    BINDINGS,
    ROLES,
    WORKLOADS,
    Finding,
    Manifest,
    Payload,
    Related,
    accounts_of,
    config_references,
    did_you_mean,
    grouped,
    identify,
    keys,
    rule,
    shortfalls,
)

SHIP = "correct the name, or ship the object"
PROMETHEUS = identify("ServiceAccount", "openshift-monitoring", "prometheus-k8s")


@rule("dangling-reference", "warning")
def dangling_reference(payload: Payload) -> Iterator[Finding]:
    """A reference to something that some cluster lacks.

    The object is stored, but its pods do not start or have no rights. This covers a pod's ServiceAccount,
    PriorityClass, ConfigMaps, Secrets and their keys; a binding's role and subjects; a webhook's Service; and
    bindings that fewer clusters get than get the workload or ServiceMonitor that they serve. An operator may create
    the missing object at run time, which files cannot show.

    ```diff
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    -      serviceAccountName: lamp-opertor
    +      serviceAccountName: lamp-operator
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from _missing_objects(payload)
    yield from _missing_keys(payload)
    yield from _missing_subjects(payload)
    yield from _narrow_bindings(payload)


def _missing_objects(payload: Payload) -> Iterator[Finding]:
    doomed = {gap.need.manifest for gap in payload.gaps if gap.need.hard and gap.cause != "absent"}
    gaps = [gap for gap in payload.gaps if not gap.need.hard and not gap.someday]
    for (manifest, target), (gap, *_) in grouped(gaps, lambda gap: (gap.need.manifest, gap.need.target)).items():
        if gap.nearest is None:
            message = f"{manifest} refers to {target}, which no manifest provides{payload.supply.hint(target)}"
            yield Finding(gap.need.at, message, effect=_effect(manifest), remedy=SHIP, subject=target.name)
        elif manifest not in doomed:
            related = [Related(gap.nearest.manifest.title, "is left out there")] if gap.nearest.manifest else []
            message = f"{manifest} refers to {target}, which some clusters that get it lack"
            yield Finding(
                gap.need.at,
                message,
                related=related,
                witness=gap.witness,
                effect=_effect(manifest),
                remedy="give both the same annotations",
                subject=target.name,
            )


def _missing_keys(payload: Payload) -> Iterator[Finding]:
    for workload in payload.of_kind(*WORKLOADS):
        for need in filter(lambda need: need.key, payload.needs(workload)):
            for _, holder in payload.supply.providers(need.target):
                present = _known_keys(holder) if holder and holder.identity == need.target else None
                if (
                    holder
                    and present is not None
                    and need.key not in present
                    and (witness := payload.together(workload, holder))
                ):
                    message = (
                        f'{workload} reads the key "{need.key}", which {holder} lacks{did_you_mean(need.key, present)}'
                    )
                    related = [Related(holder["data"], "its keys")]
                    yield Finding(
                        need.at,
                        message,
                        related=related,
                        witness=witness,
                        effect=_effect(workload),
                        remedy="correct the key, or add it",
                        subject=need.key,
                    )


def _known_keys(holder: Manifest) -> set[str] | None:
    """None if something else may add keys."""
    written = {key for section in ("data", "binaryData", "stringData") for key in holder[section].mapping}
    if injected := _injected_keys(holder):
        return written | injected
    filled_later = holder.create_only or holder["type"].text == "kubernetes.io/service-account-token"
    return None if holder.indexed or filled_later else written


def _injected_keys(holder: Manifest) -> set[str]:
    trusted = {"ca-bundle.crt"} if keys.INJECT_TRUSTED_CA in holder.labels else set()
    return trusted | {"service-ca.crt" for key in keys.INJECT_SERVICE_CA if key in holder.annotations}


def _missing_subjects(payload: Payload) -> Iterator[Finding]:
    """Operators create their operands' accounts, so a missing one is suspect only where no operand can run."""
    for binding in payload.of_kind(*BINDINGS):
        for at, account in accounts_of(binding):
            namespace = identify("Namespace", "", account.namespace)
            if payload.supply.providers(account) or payload.may_be_unread(account):
                continue
            if not payload.supply.providers(namespace):
                if account.namespace != binding.namespace and not payload.may_be_unread(namespace):
                    hint = payload.supply.hint(namespace)
                    message = f"{binding} grants to an account in {namespace}, which nothing creates{hint}"
                    yield Finding(at["namespace"], message, effect=_effect(binding), remedy=SHIP, subject=account.name)
            elif (
                account.name == PROMETHEUS.name
                or any(
                    m.is_a("ServiceAccount") and m.name == account.name
                    for m in payload.in_component[binding.file.component]
                )
                or payload.supply.hint(account)
                or payload.only_operators_in(account.namespace)
            ):
                message = (
                    f"{binding} grants to {account.qualified}, which no manifest provides{payload.supply.hint(account)}"
                )
                yield Finding(at["name"], message, effect=_effect(binding), remedy=SHIP, subject=account.name)


def _narrow_bindings(payload: Payload) -> Iterator[Finding]:
    """An extra grant for a preview feature or a capability is normal; it is not if the workload is a preview itself."""
    users = [(workload, payload.bindings.get(workload.service_account, [])) for workload in payload.of_kind(*WORKLOADS)]
    scraping = grouped(payload.bindings.get(PROMETHEUS, []), lambda binding: binding.namespace)
    users += [(monitor, scraping.get(monitor.namespace, [])) for monitor in payload.of_kind("ServiceMonitor")]
    for user, bindings in users:
        own = [binding for binding in bindings if binding.file.component == user.file.component]
        causes = ("profile", "feature-set") if user.condition.is_feature_gated else ("profile",)
        for position, variants in enumerate(
            filter(None, [own, *grouped(own, lambda binding: binding.identity).values()])
        ):
            found = shortfalls(payload.space, user.condition, [binding.inclusion.offered for binding in variants])
            if short := next((s for s in found if not s.someday and (not position or s.cause in causes)), None):
                binding = variants[short.nearest]
                yield Finding(
                    binding.metadata["annotations"],
                    f"{binding} is left out of clusters that get {user}, which relies on it",
                    related=[Related(user.title, "goes without these rights there")],
                    witness=short.witness,
                    remedy="give the binding and its role the same annotations",
                )


def _effect(manifest: Manifest) -> str:
    if manifest.is_a(*WORKLOADS):
        return "its pods do not start until something else creates that"
    return (
        "the binding grants nothing"
        if manifest.is_a(*BINDINGS)
        else "it does not work until something else creates that"
    )


@rule("configmap-without-data", "note")
def configmap_without_data(payload: Payload) -> Iterator[Finding]:
    """A ConfigMap with no data that a workload reads or a Role names.

    Empty ConfigMaps are normal as locks and as state, but code that expects a `data` field fails on one (Bugzilla
    2033579, which was a fault in such code). `data: {}` is no remedy, as the server does not store an empty map.
    Targets of CA injection are skipped.

    ```diff
     # manifests/01_state.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-state, namespace: default}
    +data: {phase: new}
     # manifests/02_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: Role
     metadata: {name: lamp-operator, namespace: default}
     rules:
     - {apiGroups: [""], resources: [configmaps], resourceNames: [lamp-state], verbs: [get]}
    ```
    """
    for empty in payload.of_kind("ConfigMap"):
        if empty["data"] or empty["binaryData"] or _injected_keys(empty):
            continue
        users = [user for user in payload.in_namespace[empty.namespace] if payload.together(user, empty)]
        references = [
            ref["name"]
            for u in users
            if u.is_a(*WORKLOADS)
            for kind, ref in config_references(u)
            if kind == "ConfigMap"
        ]
        grants = [grant for user in users if user.is_a(*ROLES) for grant in user["rules"]]
        references += [
            name for grant in grants if "configmaps" in grant["resources"].texts for name in grant["resourceNames"]
        ]
        if related := [Related(at, f"{at.source} names it") for at in references if at.text == empty.name]:
            effect = "it reads back with no data field"
            yield Finding(
                empty.title,
                f"{empty} has no data",
                related=related,
                effect=effect,
                remedy="ship a key, or make sure that its readers cope",
            )
