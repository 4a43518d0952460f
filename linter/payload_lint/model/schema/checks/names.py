"""Names, keys and labels, which most of the other checks also need."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import CRD, WEBHOOKS, WORKLOADS, Manifest
from payload_lint.model.schema.kinds import Kinds
from payload_lint.read.templates.unknowns import MORE, UnknownValue
from payload_lint.util import go_formats

Refusals = Iterator[tuple[Field, str]]

LABEL = go_formats.LABEL
SUBDOMAIN = re.compile(go_formats.SUBDOMAIN)
WORD = re.compile(go_formats.WORD)
QUALIFIED_NAME = re.compile(go_formats.QUALIFIED_NAME)
# Built-in kinds whose names are DNS subdomains, as those of all custom resources are. RBAC's may be almost anything.
_DNS_NAMED = ("ConfigMap", "Secret", "ServiceAccount", "NetworkPolicy", "PriorityClass", CRD, *WORKLOADS, *WEBHOOKS)
_MOST_ANNOTATION_BYTES = 256 << 10


@lru_cache(maxsize=1024)
def _is_key(key: str) -> bool:
    return QUALIFIED_NAME.fullmatch(key) is not None


def filled_in(at: Field) -> Field:
    """The field with a digit for each unknown part. A name or a key that is refused even so is refused in any case."""
    if not isinstance(at.value, UnknownValue):
        return at
    if MORE in at.value:  # it may be anywhere in the text
        return Field(at.source, at.path, "1")
    return Field(at.source, at.path, "1".join(at.value.written_parts))


def name(manifest: Manifest, kinds: Kinds) -> Refusals:
    title, kind = filled_in(manifest.title), kinds.of(manifest)
    text = title.text
    if not text:
        yield title, "is required"
    elif manifest.is_a("Namespace", "Service"):
        if not re.fullmatch(LABEL, text) or len(text) > 63:
            yield title, "must be at most 63 lower-case letters, digits and hyphens"
    elif manifest.is_a(*_DNS_NAMED) or (kind and kind.crds):
        if not SUBDOMAIN.fullmatch(text) or len(text) > (52 if manifest.is_a("CronJob") else 253):
            yield title, "must be a short enough name of lower-case letters, digits, hyphens and dots"
    elif "/" in text or "%" in text:
        yield title, 'may not hold "/" or "%"'


def metadata(at: Field) -> Refusals:
    yield from labels(at["labels"])
    size = 0
    for key, annotation in at["annotations"].items():
        size += len(key) + len(annotation.text)
        if not _is_key(key.lower()) and not _asks_for_removal(at, key):
            yield filled_in(annotation), "is not a valid key"
    if size > _MOST_ANNOTATION_BYTES:
        yield at["annotations"], "is larger than 256 KiB"


def labels(at: Field) -> Refusals:
    for key, written in at.items():
        label = filled_in(written)
        if not _is_key(key) and not _asks_for_removal(at, key):
            yield label, "is not a valid key"
        elif label.text and not WORD.fullmatch(label.text):
            yield label, 'must be at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end'


def _asks_for_removal(at: Field, key: str) -> bool:
    """library-go takes a label or an annotation off an object if its key ends in a hyphen."""
    return at.source.file.origin.is_operand and key.endswith("-")


def selector(at: Field) -> Refusals:
    yield from labels(at["matchLabels"])
    for term in at["matchExpressions"]:
        if term["key"].text and not QUALIFIED_NAME.fullmatch(term["key"].text):
            yield term["key"], "is not a valid key"
        if term["operator"].text in ("In", "NotIn") and not term["values"]:
            yield term["values"], "is required with this operator"
        elif term["operator"].text in ("Exists", "DoesNotExist") and term["values"].is_set:
            yield term["values"], "must be empty with this operator"


def breaks_one_of(fields: list[Field]) -> bool:
    """Whether it is sure that none of some fields has a value, or that several have."""
    return all(at.value is None for at in fields) or sum(at.is_present for at in fields) > 1


def repeats(fields: Iterable[Field]) -> Refusals:
    seen = set()
    for field in fields:
        if field.text and field.text in seen:
            yield field, f'repeats "{field.text}"'
        seen.add(field.text)
