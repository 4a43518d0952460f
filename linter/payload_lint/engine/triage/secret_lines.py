"""Which lines of a file may hold a secret. This goes by the text alone, since the file may not decode."""

import re
from collections.abc import Iterator
from functools import lru_cache

import re2

from payload_lint.read.files.source import SourceFile

# A Secret, or a pull secret, which may also be in base64.
SIGN_OF_SECRET = re2.compile(
    r"""(?im)\bkind\\*["']?\s*:\s*(?:[&!|>]\S*\s+)*\\*["']?Secret\b|^\s*["']?stringData\b"""
    r"""|\bauths\\*["']?\s*:|pullSecret["']?\s*:|eyJhdXRocyI6"""
)
_DATA_KEY = re2.compile(r"""(?i)\b(?:string)?data["']?\s*:""")
_OUTERMOST_DATA_KEY = re2.compile(r"""(?im)^(?:\{\{.*\}\})?(?:string)?data\s*:""")
_KIND_FROM_TEMPLATE = re2.compile(r"""\bkind["']?\s*:\s*["']?\w*(?:\{\{|\$\{|<)""")
_CONFIG_MAP = re2.compile(r"""(?m)^\x{feff}?kind\s*:\s*["']?ConfigMap\b""")

_KEY = re.compile(r"""["']?([\w./-]+)["']?\s*:(.*)""")
_PLAIN_VALUE = re.compile(r"""\s*(?:["']?[\w./+, -]*["']?|[{\[][}\]]?),?\s*""")
_ONLY_PUNCTUATION = re.compile(r"[\s{}\[\],-]*")
# The keys that say which Secret it is, each after the keys that it stands under. Any other line may hold a value.
_PUBLIC_KEY_PATH = re.compile(
    r"(?:items )?(?:apiVersion|kind|type|immutable|metadata(?: name| namespace| annotations| labels)?"
    r"|metadata (?:annotations |labels )?[\w.-]*(?:openshift|kubernetes)\.io/[\w.-]+)"
)
_OPENS_DATA = re.compile(r"""["']?(?:data|stringData)["']?\s*:\s*(?:\{\}?,?)?\s*""")


@lru_cache(maxsize=256)
def secret_lines(file: SourceFile) -> frozenset[int]:
    """The numbers of the lines that may hold a secret.

    A template is judged as a whole, since its actions can join documents, and can carry a value from one to another.
    """
    text = file.data.decode(errors="replace").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    documents = re.split(r"\n(?=---)", text)
    is_secret = [_may_be_secret(document) for document in documents]
    if "{{" in text and any(is_secret):
        is_secret = [True] * len(documents)

    numbers: set[int] = set()
    first_line = 1
    for document, must_hide in zip(documents, is_secret, strict=True):
        line_count = document.count("\n") + 1
        if must_hide:
            numbers.update(first_line + offset for offset in _private_lines(document))
            numbers.add(first_line + line_count)  # a block of text may run on into the separator's line
        first_line += line_count
    return frozenset(numbers)


def _may_be_secret(document: str) -> bool:
    """A document with data is taken for a Secret unless it plainly says that it is something else."""
    if SIGN_OF_SECRET.search(document):
        return True
    if _KIND_FROM_TEMPLATE.search(document) and _DATA_KEY.search(document):
        return True
    return bool(_OUTERMOST_DATA_KEY.search(document)) and not _CONFIG_MAP.search(document)


def _private_lines(document: str) -> Iterator[int]:
    """The position of each line that is not sure to be public. What stands under a template's action is not."""
    parents: list[tuple[int, str]] = []  # the indentation and the key of each line that this one stands under
    for position, line in enumerate(document.split("\n")):
        if _ONLY_PUNCTUATION.fullmatch(line):
            continue
        content = line.lstrip(" \t-\ufeff")
        if content.startswith("#"):
            yield position
            continue
        indentation = len(line.lstrip("\ufeff")) - len(content)
        while parents and parents[-1][0] >= indentation:
            parents.pop()
        entry = _KEY.fullmatch(content)
        parents.append((indentation, entry[1] if entry else "?"))
        key_path = " ".join(key for _, key in parents[:5])
        names_the_secret = entry and _PUBLIC_KEY_PATH.fullmatch(key_path) and _PLAIN_VALUE.fullmatch(entry[2])
        if not names_the_secret and not _OPENS_DATA.fullmatch(content):
            yield position
