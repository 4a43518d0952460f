"""The `image-references` file, and the text substitutions that oc makes from it."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from payload_lint.model.manifest.field import Document, Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.templates.unknowns import UnknownValue

VERSION_PLACEHOLDER = "0.0.1-snapshot"
_REPLACED_VERSION = re.compile(r"(?<!\w)0\.0\.1-snapshot(?![a-zA-Z0-9])")
_LOCATOR = r"(?::\w[\w.-]{0,127}|@[A-Za-z][A-Za-z0-9+._-]*:[0-9a-fA-F]{2,})?"


class Tag(NamedTuple):
    """An image that oc substitutes: its name in the release, and the text that stands for it."""

    name: str
    pull_spec: str
    at: Field


class ImageReferences:
    """A decoded `image-references`. Its keys, unlike a manifest's, match in any letter case."""

    def __init__(self, source: Document) -> None:
        self.source = source
        self.tags: list[Tag] = []
        for tag in in_any_case(source.at(), "spec", "tags"):
            if in_any_case(tag, "from", "kind").text == "DockerImage":
                image = in_any_case(tag, "from", "name")
                self.tags.append(Tag(in_any_case(tag, "name").text, image.text, image))

    @cached_property
    def pull_specs(self) -> frozenset[str]:
        return frozenset(tag.pull_spec for tag in self.tags if tag.pull_spec)

    def covers(self, image: str) -> bool:
        """Whether a pull spec is a listed one, with or without a tag or digest after it."""
        if not image.startswith(self._starts):
            return False
        listed = (spec for spec in self._starts if image.startswith(spec))
        return any(re.fullmatch(_LOCATOR, image.removeprefix(spec)) for spec in listed)

    @cached_property
    def _starts(self) -> tuple[str, ...]:
        return tuple(self.pull_specs)


def is_substituted(text: str, images: ImageReferences | None) -> bool:
    """Whether oc writes an image or the version into a text of a component's manifest."""
    return VERSION_PLACEHOLDER in text or bool(images and images.covers(text))


def released_body(manifest: Manifest, images: ImageReferences | None) -> dict[str, Any]:
    """A manifest's body as a release has it. In a component's own files, each text that oc changes is unknown."""
    body: dict[str, Any] = manifest.body
    if manifest.origin.is_source:
        body = _as_released(body, images)
    return body


def _as_released(value: Any, images: ImageReferences | None) -> Any:
    if type(value) is dict:
        return {key: _as_released(item, images) for key, item in value.items()}
    if type(value) is list:
        return [_as_released(item, images) for item in value]
    return UnknownValue(value) if type(value) is str and is_substituted(value, images) else value


def replaces_image(image: str, text: str) -> bool:
    """Whether a pull spec stands in a file's text as oc wants it: followed by a blank, a quote or the end."""
    return re.search(rf"""{re.escape(image)}{_LOCATOR}(?:[\s"']|$)""", text) is not None


def replaces_version(text: str) -> bool:
    """Whether every version placeholder in a text is one that oc recognises."""
    return len(_REPLACED_VERSION.findall(text)) == text.count(VERSION_PLACEHOLDER)


def in_any_case(field: Field, *path: str) -> Field:
    """The field at a path of lower-case keys, whatever case they are written in."""
    for step in path:
        field = field[next((key for key in reversed(field.mapping) if key.lower() == step), step)]
    return field
