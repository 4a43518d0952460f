"""The rule `duplicate-object`."""

from collections.abc import Iterator

from payload_lint import YES, Code, Finding, Manifest, Payload, Related, evidence_from, grouped, rule

CODES = {
    "different": Code("The two differ, and undo each other."),
    "same": Code("They differ at most in their metadata.", "note"),
    "operand": Code("The CVO and the operator both apply it, or an operand's file has it twice.", "warning"),
}


@rule("duplicate-object", "error", codes=CODES, origins=("payload", "operand"))
def duplicate_object(payload: Payload) -> Iterator[Finding]:
    """Two manifests of one object that some cluster both includes.

    Variants for different profiles or feature sets are normal. If one cluster gets two, the CVO applies both on every
    pass and they overwrite each other. It is a note if they differ in nothing but their metadata. An object that
    the CVO ships only while a gate is off is no duplicate of an operand, which takes over once the gate is on.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
    +  annotations: {release.openshift.io/feature-set: Default}
     data: {colour: amber}
     # manifests/01_settings-preview.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
       annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
     data: {colour: violet}
    ```
    """
    yield from _operands(payload)
    for variants in grouped(payload.without_operands.live, payload.kinds.stored_identity).values():
        variants.sort(key=lambda manifest: manifest.origin.is_source)  # point at the file that the user can change
        for position, manifest in enumerate(variants):
            twins = [other for other in variants[:position] if payload.find_cluster(manifest, other)]
            different = [other for other in twins if _content(other) != _content(manifest)]
            if different:
                effect = "both will be applied on every pass, and each will undo the other"
                yield _twice(manifest, different[0], payload)._replace(code="different", effect=effect)
            elif twins:
                yield _twice(manifest, twins[0], payload)._replace(
                    code="same", effect="both will be applied on every pass"
                )


def _operands(payload: Payload) -> Iterator[Finding]:
    """Two operands in different files are taken to be alternatives, of which the operator picks one."""
    for variants in grouped(payload.live, payload.kinds.stored_identity).values():
        of_cvo = [manifest for manifest in variants if not manifest.origin.is_operand]
        first_in_file: dict[object, Manifest] = {}
        for operand in variants:
            if not operand.origin.is_operand or not operand.name:
                continue
            first = first_in_file.setdefault(operand.file, operand)
            earlier = of_cvo if first is operand else [*of_cvo, first]
            rivals = [other for other in earlier if _is_rival(other, operand, payload)]
            if not rivals:
                continue
            finding = _twice(operand, rivals[0], payload)._replace(code="operand", witness=None)
            if rivals[0].origin.is_operand:
                message = f"{operand} is defined twice in one file"
                yield finding._replace(message=message, effect="only one will be stored", remedy="rename or remove one")
                continue
            finding = finding._replace(message=f"both the CVO and the operator apply {operand}", remedy="remove one")
            if all(_content(rival) != _content(operand) for rival in rivals):
                yield finding._replace(effect="they differ, so each will undo the other")
            else:
                yield finding._replace(severity="note", effect="they will undo each other once only one is changed")


def _is_rival(other: Manifest, operand: Manifest, payload: Payload) -> bool:
    """What the CVO creates only once is the operator's from then on.

    What it ships only while a gate is off is being handed over, to an operator that applies it once the gate is on.
    """
    if other.origin.is_operand:
        keys = ["name", "namespace"] if payload.kinds.stored_identity(operand).namespace else ["name"]
        return all(other.metadata[key].equals(operand.metadata[key].value) is YES for key in keys)
    is_handed_over = not other.condition.gates_off <= operand.condition.gates_off
    return not other.create_only and not is_handed_over and payload.find_cluster(other, operand) is not None


def _twice(manifest: Manifest, other: Manifest, payload: Payload) -> Finding:
    return Finding(
        manifest.title,
        f"{manifest} is defined twice for one cluster",
        evidence=evidence_from(manifest, other),
        related=[Related(other.title, "the object is also defined here")],
        witness=payload.find_cluster(manifest, other),
        remedy="remove one, or give them disjoint profiles or feature sets",
        cause=f"{manifest.file.name} {other.file.name}",
    )


def _content(manifest: Manifest) -> dict[str, object]:
    return {key: value for key, value in manifest.body.items() if key != "metadata" and value is not None}
