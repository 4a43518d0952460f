"""The fields in which two manifests of one object differ, apart from what every build changes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.inclusion import SELECTORS
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload

ALL = 1 << 30  # a list is never cut
_PINNED_IMAGE = re.compile(r"(?<![\w./:-])([\w./:-]+)@sha256:[0-9a-f]{64}")


class Comparer:
    """Compares manifests, and keeps count of the objects that have a new image digest or version."""

    def __init__(self, payloads: list[Payload], versions: list[str]) -> None:
        references = [listing for payload in payloads if (listing := payload.image_references(in_repo=False))]
        self._images = {tag.pull_spec: tag.name for one in references for tag in one.tags}
        names = "|".join(map(re.escape, sorted(filter(None, versions), key=len, reverse=True)))
        self._version = re.compile(rf"(?<![0-9.])(?:{names or '(?!)'})(?![0-9])")
        self.rebuilt: set[object] = set()

    def fields(self, old: Manifest, new: Manifest) -> list[str]:
        """The paths that differ. An item of a list is known by its name, if it has one."""
        paths = self._differences(_content(old), _content(new), "", new)
        return list(dict.fromkeys(_shortened(path.removeprefix(".")) for path in paths))

    def _differences(self, old: Any, new: Any, path: str, manifest: Manifest) -> Iterator[str]:
        if old == new and type(old) is type(new):
            return
        if type(old) is type(new) is str and self._plain(old) == self._plain(new):
            self.rebuilt.add(manifest.identity)
        elif type(old) is type(new) is dict:
            for key in old | new:
                yield from self._differences(old.get(key), new.get(key), f"{path}.{key}", manifest)
        elif type(old) is type(new) is list and (pairs := _paired(old, new)):
            for name, before, after in pairs:
                yield from self._differences(before, after, path + name, manifest)
        else:
            yield path

    def _plain(self, text: str) -> str:
        """An image is known by its name in the release, or else by its repository."""
        if "@sha256:" in text:
            text = _PINNED_IMAGE.sub(lambda match: self._images.get(match[0], f"{match[1]}@"), text)
        return self._version.sub("\0", text)


def _content(manifest: Manifest) -> dict[str, Any]:
    """The annotations that select clusters are compared by their effect instead. A Secret's values are opaque."""
    metadata = manifest.metadata
    notes = {key: value for key, value in metadata["annotations"].mapping.items() if not key.startswith(SELECTORS)}
    content = {**manifest.body, "metadata": metadata.mapping | {"annotations": notes, "labels": manifest.labels}}
    for part in ("data", "stringData") if manifest.is_a("Secret") else ():
        values = {key: json.dumps(value, sort_keys=True) for key, value in manifest[part].mapping.items()}
        content[part] = values or json.dumps(manifest[part].value)
    return content


def _paired(old: list[Any], new: list[Any]) -> list[tuple[str, Any, Any]]:
    before, after = ({str(i["name"]): i for i in items if type(i) is dict and "name" in i} for items in (old, new))
    if (len(before), len(after)) == (len(old), len(new)):
        orders = [name for name in before if name in after], [name for name in after if name in before]
        reordered = ("", orders[0] != orders[1], False)
        return [reordered, *((f"[{name}]", before.get(name), after.get(name)) for name in before | after)]
    return [("", *pair) for pair in zip(old, new, strict=True)] if len(old) == len(new) else []


def _shortened(path: str) -> str:
    """A place in a CRD's schema is named as the field that it describes."""
    head, separator, rest = path.partition(".schema.openAPIV3Schema")
    if not separator:
        return path
    if rest.endswith(".description") and not rest.endswith(".properties.description"):
        return "descriptions"
    return f"{head.removeprefix('spec.versions')}{re.sub(r'[.](?:properties|items)(?=[.])', '', rest)}"


def lost_fields(old: Manifest, new: Manifest) -> list[str]:
    """The fields that the versions of a CRD no longer describe."""
    schemas = {version["name"].text: version["schema"]["openAPIV3Schema"] for version in new["spec"]["versions"]}
    lost: list[str] = []
    for version in old["spec"]["versions"]:
        if version["name"].text in schemas:
            lost += _lost(version["schema"]["openAPIV3Schema"], schemas[version["name"].text], "")
    return list(dict.fromkeys(path.removeprefix(".") for path in lost))


def _lost(old: Field, new: Field, path: str) -> Iterator[str]:
    if old.value == new.value:
        return
    for name, field in old["properties"].items():
        if name in new["properties"]:
            yield from _lost(field, new["properties"][name], f"{path}.{name}")
        else:
            yield f"{path}.{name}"
    for key in ("items", "additionalProperties"):
        yield from _lost(old[key], new[key], f"{path}[]")
