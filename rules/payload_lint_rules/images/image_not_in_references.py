"""The rule `image-not-in-references`."""

import re
from collections.abc import Iterator
from functools import cache

from payload_lint import CRD, WORKLOADS, Code, Field, Finding, Manifest, Payload, did_you_mean, rule
from payload_lint.model.manifest.images import VERSION_PLACEHOLDER, ImageReferences, replaces_image, replaces_version
from payload_lint.model.workloads.pods import settings_of
from payload_lint.read.files.source import IMAGE_REFERENCES
from payload_lint.release.facts import Release
from payload_lint.util.wording import shortened

# A registry, a path, and a tag or digest; with neither, only the best-known registries are told from a URL or a key.
HOST = r"(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,10}(?::[0-9]{1,5})?"
PATH = r"/[a-z0-9._/-]{1,200}"
PULL_SPEC = (
    rf"{HOST}{PATH}(?::\w[\w.-]{{0,127}}|@sha256:[0-9a-f]{{64}})|(?:quay\.io|docker\.io|registry\.[a-z.]{{1,60}}){PATH}"
)
SLASH_AFTER_HOST = re.compile(r"\.[a-z]{2,10}(?::[0-9]{1,5})?/")  # a quick first look
# An image with no registry is recognised only by the name of the variable that holds it.
SHORT_NAME = r"[a-z0-9-]+/[a-z0-9._-]+(?::\w[\w.-]*)?"
# A line that is one setting, as in JSON, YAML or a flag. Anything wordier is prose.
SETTING = r"""\s*(?:["']?[\w./-]*["']?\s?(?:=|:(?=[\s"']))\s*)?["']?([^\s"',]+)["']?,?\s*"""
BETWEEN_SETTINGS = r'[{,]\s*(?=")|(?<=")\}'  # in JSON that is written on one line
EMPTY_SUFFIX = re.compile(r"(?<!\w)0\.0\.1-snapshot-(?![a-z0-9-])")
OUTSIDE = "the cluster will pull an image from outside the release, which a disconnected cluster cannot"
CODES = {
    "container": Code(
        "A container's image is not replaced.", assumes="the build adds no image-references file that lists the image"
    ),
    "setting": Code(
        "An image in a variable, an argument or a ConfigMap is not replaced.",
        "warning",
        assumes="the build adds no image-references file that lists the image",
    ),
    "version": Code(
        "A version placeholder is not replaced.",
        remedy="write 0.0.1-snapshot alone, or with the name of a version that an image declares",
    ),
    "version-suffix": Code(
        "A placeholder has a dash and no name after it, which fails the build of the release.",
        assumes="no image of the release declares a version of this name",
    ),
    "version-setting": Code(
        "The same, in a variable, an argument or a ConfigMap.",
        "warning",
        remedy="write 0.0.1-snapshot alone, or with the name of a version that an image declares",
    ),
}


@rule("image-not-in-references", "error", codes=CODES)
def image_not_in_references(payload: Payload) -> Iterator[Finding]:
    """An image or a version placeholder that oc will not replace.

    oc rewrites only the pull specs in the component's `image-references`, and only where a blank or a quote follows.
    Any other ships as written. Likewise `0.0.1-snapshot` stays if a letter precedes it, or, up to 4.18, if the
    component has no `image-references`. It is a warning in an environment variable, an argument or a ConfigMap, and
    if the component's `image-references` was not found.

    ```diff
     # manifests/image-references
     apiVersion: image.openshift.io/v1
     kind: ImageStream
     spec:
       tags: [{name: lamp, from: {kind: DockerImage, name: example.com/lamp}}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers:
           - name: operator
    -        image: example.com/lamps:v1
    +        image: example.com/lamp:v1
    ```
    """
    has_references = any(file.name == IMAGE_REFERENCES for file in payload.files)
    has_placeholder = cache(lambda file: VERSION_PLACEHOLDER.encode() in file.data)
    for manifest in payload.live:
        if manifest.origin.is_cvos_own:
            continue  # its images and its version come from the template
        references = payload.image_references(manifest.origin.is_source)
        if references or not has_references:  # else it is unloadable
            yield from _unreplaced_images(manifest, references)
        if not manifest.is_a(CRD) and has_placeholder(manifest.file):
            yield from _versions(manifest, references, payload)


def _unreplaced_images(manifest: Manifest, references: ImageReferences | None) -> Iterator[Finding]:
    for at, image, code in _images(manifest):
        fault = _unreplaced(image, manifest, references)
        if not fault:
            continue
        finding = Finding(
            at,
            f'{manifest} uses the image "{shortened(image, 100)}", {fault}',
            code=code,
            effect=OUTSIDE,
            remedy="list it in image-references, and spell it the same in both places",
            fingerprint=image.partition("@")[0],
            cause=image,
        )
        if references is None:
            finding = finding._replace(evidence="guess", cause=manifest.file.component)
        yield finding


def _images(manifest: Manifest) -> Iterator[tuple[Field, str, str]]:
    """Each image with its place, and the code for such a place."""
    settings: list[Field] = []
    if manifest.is_a(*WORKLOADS):
        for container in manifest.containers:
            if container["image"].text:
                yield container["image"], container["image"].text, "container"
            settings += settings_of(container)
    elif manifest.is_a("ConfigMap"):
        settings = [value for _, value in manifest["data"].items() if not _is_embedded_manifest(value.text)]
    elif manifest.kind in ("ImageStream", "ClusterServiceVersion", "CatalogSource"):
        settings = list(manifest["spec"].strings())
    for at in settings:
        for image in _images_in(at):
            yield at, image, "setting"


def _images_in(setting: Field) -> Iterator[str]:
    if (
        setting.path[-1] == "value"
        and setting.parent["name"].text.endswith("IMAGE")
        and re.fullmatch(SHORT_NAME, setting.text)
    ):
        yield setting.text
    lines = (line for line in setting.text.split("\n") if "/" in line and SLASH_AFTER_HOST.search(line))
    for part in (part for line in lines for part in re.split(BETWEEN_SETTINGS, line) if len(part) < 500):
        match = re.fullmatch(SETTING, part)
        if match and re.fullmatch(PULL_SPEC, match[1]):
            yield match[1]


def _unreplaced(image: str, manifest: Manifest, references: ImageReferences | None) -> str | None:
    if references is None:
        return "and the component has no image-references"
    if not references.covers(image):
        hint = did_you_mean(image.rpartition(":")[0] or image, references.pull_specs)
        return f"which image-references does not list{hint}"
    if manifest.origin.is_source and not replaces_image(image, manifest.file.data.decode(errors="replace")):
        return "which oc replaces only if a blank or a quote follows it"
    return None


def _versions(manifest: Manifest, references: ImageReferences | None, payload: Payload) -> Iterator[Finding]:
    replaces = manifest.origin.is_source and (references is not None or payload.release.has("version-always-replaced"))
    why = ""
    if replaces:
        why = "oc replaces it only as a word of its own"
    elif manifest.origin.is_source:
        why = "oc replaces it only in a component with image-references"
    for at in (at for at in manifest.at().strings() if VERSION_PLACEHOLDER in at.text):
        if replaces and EMPTY_SUFFIX.search(at.text):
            yield Finding(
                at,
                f'in {manifest}, the version placeholder in "{shortened(at.text)}" has no name after its dash',
                code="version-suffix",
                effect="oc will refuse to build the release",
                remedy=f"write {VERSION_PLACEHOLDER}, or add the name of a component version in lower case",
            )
        elif replaces and _undeclared_version(at.text, payload.release):
            name = _undeclared_version(at.text, payload.release)
            known = payload.release.names("component_versions")
            yield Finding(
                at,
                f'in {manifest}, no image is known to declare the version "{name}"{did_you_mean(name, known)}',
                code="version-suffix",
                evidence="guess",
                effect="oc will refuse to build the release",
                remedy="correct the name, or declare it in an image's label io.openshift.build.versions",
            )
        elif len(at.text.split()) == 1 and not (replaces and replaces_version(at.text)):
            is_setting = manifest.is_a("ConfigMap") or "env" in at.path or "args" in at.path
            yield Finding(
                at,
                f'in {manifest}, the version placeholder in "{shortened(at.text)}" is not replaced',
                code="version-setting" if is_setting else "version",
                label=why,
                effect="clusters will get the placeholder in place of a version",
            )


def _undeclared_version(text: str, release: Release) -> str:
    names = re.findall(rf"{re.escape(VERSION_PLACEHOLDER)}-([a-z0-9-]+)", text)
    return next((name for name in names if name not in release.names("component_versions")), "")


def _is_embedded_manifest(text: str) -> bool:
    return "apiVersion" in text and "metadata" in text
