"""The rule `unused-image-reference`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.manifest.images import replaces_image

CODES = {
    "unused": Code(
        "No file of the component has the pull spec.", effect="every mirror of the release will carry the image"
    ),
}


@rule("unused-image-reference", "note", default=False, codes=CODES)
def unused_image_reference(payload: Payload) -> Iterator[Finding]:
    """A tag in a component's `image-references` that none of its files mentions.

    It keeps the image in every release and every mirror. That is often the purpose, so the rule runs only if it is
    selected. Use it to find an image that nothing needs any more.

    ```diff
     # manifests/image-references
     apiVersion: image.openshift.io/v1
     kind: ImageStream
     spec:
       tags:
       - {name: lamp, from: {kind: DockerImage, name: example.com/lamp}}
    -  - {name: shade, from: {kind: DockerImage, name: example.com/shade}}
     # manifests/01_images.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-images, namespace: default}
     data:
       agent: example.com/lamp
    ```
    """
    references = payload.image_references(in_repo=True)
    if references and not references.source.file.origin.is_cvos_own:
        text = "\n".join(
            file.data.decode(errors="replace") for file in payload.files if file.origin.is_source and file.loaded
        )
        for name, pull_spec, at in references.tags:
            if pull_spec and not replaces_image(pull_spec, text):
                yield Finding(
                    at,
                    f'no manifest uses the image "{name}"',
                    remedy="remove the tag, unless it is there to keep the image in the release",
                    fingerprint=name,
                )
