"""What a bundle says of itself."""

import re

from payload_lint.model.manifest.field import Field, first_document
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.files.bundles import CSV, Bundle
from payload_lint.read.files.source import SourceFile
from payload_lint.util.versions import Version, normalized, parse_version

SKIP_RANGE = "olm.skipRange"
_BUNDLE_KEY = "operators.operatorframework.io.bundle.{}.v1"
_BUILDER_KEYS = (b"operators.operatorframework.io/builder", b"operators.operatorframework.io.metrics.builder")


def csv_of(bundle: Bundle) -> Field:
    """Its ClusterServiceVersion as it is written; an absent field if it has none that loads."""
    return first_document(bundle.csv or SourceFile("")).at()


def is_bundles_csv(manifest: Manifest) -> bool:
    return manifest.origin.is_bundle and manifest.is_a(CSV)


def name_of(bundle: Bundle) -> str:
    return csv_of(bundle)["metadata"]["name"].text


def without_version(name: str) -> str:
    """The name of a ClusterServiceVersion, less the version at its end."""
    return re.split(r"[.-]v?[0-9]{1,20}\.[0-9]", name, maxsplit=1)[0]


def version_of(bundle: Bundle) -> Version | None:
    return parse_version(normalized(csv_of(bundle)["spec"]["version"].text))


def package_of(bundle: Bundle) -> str:
    return _annotation(bundle, "package") or without_version(name_of(bundle))


def is_same_operator(first: Bundle, second: Bundle) -> bool:
    if package_of(first) == package_of(second):
        return True
    return without_version(name_of(first)) == without_version(name_of(second))


def share_a_channel(first: Bundle, second: Bundle) -> bool:
    """A bundle that names no channels may be in any."""
    ours, theirs = (set(re.findall(r"[^,\s]+", _annotation(one, "channels"))) for one in (first, second))
    return not ours or not theirs or not ours.isdisjoint(theirs)


def names_its_generator(bundle: Bundle) -> bool:
    files = filter(None, (bundle.csv, bundle.annotations))
    return any(key in file.data for file in files for key in _BUILDER_KEYS)


def _annotation(bundle: Bundle, word: str) -> str:
    if bundle.annotations is None:
        return ""
    return first_document(bundle.annotations)["annotations"][_BUNDLE_KEY.format(word)].text
