"""The rule `incompatible-crd`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from payload_lint import CRD, Code, Field, Finding, Manifest, Payload, Related, Release, grouped, rule
from payload_lint.model.compatibility.changes import Change, change_walk
from payload_lint.model.compatibility.values import map_keys
from payload_lint.model.schema.walk import ITEMS, SchemaNode, SchemaWalk
from payload_lint.model.update.successions import Succession, assumption_of_update, evidence_of_update, successions

CODES = {
    "breaking": Code("A served version that is not alpha loses a field, a type, a value or an endpoint."),
    "tightened": Code("It is validated more strictly, or a default changes; or the version is alpha.", "note"),
}
BREAKING = ("pruned", "type", "nullable", "enum")
BREAKING_IN_BUNDLES = ("type", "enum", "required")
BREAKING_IF_STABLE = ("required", "transition")


@rule("incompatible-crd", "warning", requires="previous", codes=CODES, origins=("payload", "index", "bundle"))
def incompatible_crd(payload: Payload) -> Iterator[Finding]:
    """A CRD that no longer takes or keeps what it did in the previous release.

    The API server accepts the new CRD, and then prunes stored objects or refuses their writers, the outgoing operator
    among them. It is a warning to remove a field, an enum value, `nullable` or a subresource, to narrow a type, or to
    stop serving a version. In OpenShift's own groups it is also a warning to require a field that has no default, or to
    add a transition rule that an unchanged value can fail. Other tightening, a new or changed default, and any change
    to an alpha version are notes. A schema that accepts more than before gets no finding, and neither does a new field.

    A pattern is compared on samples, and a CEL rule as it parses, so a rewrite, a widening or a new `has()` guard is
    not reported. Against an index, only names, types and defaults are compared.

    OLM refuses an update if a stored object does not fit the new schema. So in a bundle it is a warning to narrow a
    type or an enum, or to require a field, in any group and version.

    Operands are not checked, since the operands of the previous release are not read.

    ```diff
     # previous/01_crd.yaml
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata: {name: lamps.lamp.example.com}
     spec:
       versions:
       - name: v1
         schema:
           openAPIV3Schema:
             type: object
             properties: {colour: {type: string}}
     # manifests/01_crd.yaml
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata: {name: lamps.lamp.example.com}
     spec:
       versions:
       - name: v1
         schema:
           openAPIV3Schema:
             type: object
    -        properties: {color: {type: string}}
    +        properties: {color: {type: string}, colour: {type: string}}
    ```
    """
    walks = {is_indexed: change_walk(payload.release, is_indexed) for is_indexed in (False, True)}
    crds = [crd for crd in payload.of_kind(CRD) if not crd.create_only]
    findings: dict[tuple[str, str], Finding] = {}
    for succession in successions(payload, crds):
        for finding in _findings(succession, walks[succession.old.origin.is_index], payload.release):
            key = (succession.new.name, finding.fingerprint)  # variants of a CRD mostly change alike
            if key not in findings or (finding.evidence == "files" and findings[key].evidence != "files"):
                findings[key] = finding
    for keys in grouped(findings, lambda key: (key[0], findings[key].code)).values():
        same_changes = " ".join(sorted(fingerprint.partition(" ")[2] for _, fingerprint in keys))
        for key in keys:
            yield findings[key]._replace(cause=same_changes)


def _findings(succession: Succession, walk: SchemaWalk[Change], release: Release) -> Iterator[Finding]:
    """A version that is gone altogether is reported by `immutable-field`."""
    old, new, witness, start = succession
    served = {
        version["name"].text: version for version in old["spec"]["versions"] if version["served"].value is not False
    }
    for version in new["spec"]["versions"]:
        name = version["name"].text
        if name not in served:
            continue
        findings = list(_lost_endpoints(served[name], version))
        if version["served"].value is not False:
            findings += _schema_changes(old.schema(name), version, walk, new, release)
        for finding in findings:
            yield finding._replace(
                message=f"in {name} of {new}, {finding.message}",
                evidence=evidence_of_update(succession, release),
                assumes=assumption_of_update(succession, release),
                related=[Related(old.title, "as the previous release has it")],
                witness=witness,
                start=start.name,
                fingerprint=f"{name} {finding.fingerprint}",
            )


def _lost_endpoints(old: Field, new: Field) -> Iterator[Finding]:
    code = "tightened" if _is_alpha(new) else "breaking"
    lost = partial(Finding, code=code, effect="its readers and writers will get 404", remedy="go on serving it")
    if new["served"].value is False:
        yield lost(new["served"], "the whole version is no longer served", fingerprint="served")
        return
    for name in ("status", "scale"):
        if old["subresources"][name].value is not None and new["subresources"][name].value is None:
            yield lost(new["subresources"], f"the {name} subresource is gone", fingerprint=f"subresources.{name}")


def _schema_changes(
    old: dict[str, Any] | None, version: Field, walk: SchemaWalk[Change], crd: Manifest, release: Release
) -> Iterator[Finding]:
    root = version["schema"]["openAPIV3Schema"]
    if not old or old == root.mapping:
        return
    is_stable = crd["spec"]["group"].text.endswith(release.names("update/stable_groups"))
    for node, change in walk.find(root.mapping, old):
        path = f"{node.value_path}.{change.field}".strip(".")
        message = f"{path or 'the object'} {change.words}"
        if change.lost:
            message += f"; {change.lost} fitted before"
        is_breaking = change.sort in BREAKING or (is_stable and change.sort in BREAKING_IF_STABLE)
        finding = Finding(
            root.at(*node.path, change.keyword),
            message,
            code="breaking" if is_breaking and not _is_alpha(version) else "tightened",
            effect=_who_is_hurt(node, change, release),
            remedy="keep the old schema in this version, and make the change in a new field or version",
            fingerprint=f"{path} {change.keyword} {change.detail}".strip(),
        )
        yield _in_bundle(finding, change) if crd.origin.is_bundle else finding


def _in_bundle(finding: Finding, change: Change) -> Finding:
    """OLM holds every stored object against the new schema, though not against its CEL rules."""
    effect = "OLM may refuse the update on a cluster that has an object which no longer fits"
    if change.sort in BREAKING_IN_BUNDLES:
        return finding._replace(code="breaking", effect=effect)
    if change.sort == "tightened" and change.keyword != "x-kubernetes-validations":
        return finding._replace(effect=effect)
    return finding


def _is_alpha(version: Field) -> bool:
    return "alpha" in version["name"].text


def _who_is_hurt(node: SchemaNode, change: Change, release: Release) -> str:
    if change.sort in ("pruned", "nullable"):
        return "stored objects will lose the value in silence, and readers will no longer find it"
    if change.sort == "default":
        return "readers will see another value where an object does not set it"
    stored = "until that value is changed"
    if change.sort == "transition" or not release.has("crd-ratcheting"):
        stored = ""
    elif any(one.steps == ITEMS and one.parent and not map_keys(one.parent.schema) for one in node.lineage()):
        stored = "until the list is edited"
    elif change.sort == "required":
        stored = "until a field beside it is edited"
    if stored:
        return f"writers of what no longer fits will be refused; a stored object is forgiven {stored}"
    return "writers of what no longer fits will be refused, and so will every edit of such a stored object"
