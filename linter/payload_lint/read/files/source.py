"""A file of manifests."""

import os
from typing import Any, Final

from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import NEWEST, Decoded, Dialect, Problem
from payload_lint.read.yaml.positions import Layout

EXTENSIONS = (".yaml", ".yml", ".json")
IMAGE_REFERENCES = "image-references"
RELEASE_METADATA = "release-metadata"


class SourceFile:
    """One file: where it is, what it ships as, and what it decodes to. It never changes; `replace` makes another.

    `path` is as the user would write it, and `name` is the file's name in a payload. `in_repo` is true for a
    component's file, which oc has yet to process, and `from_cvo` for one of the CVO's own, which is a Go template.
    `ref` is set if it was read from git and not from the work tree. `problem` says why it could not be read.
    `generated_from` is set, though it may be empty, if the config says that the file is generated.
    """

    def __init__(
        self,
        path: str,
        data: bytes = b"",
        problem: Problem | None = None,
        *,
        name: str | None = None,
        ref: str | None = None,
        component: str = "",
        in_repo: bool = False,
        from_cvo: bool = False,
        generated_from: str | None = None,
        dialect: Dialect = NEWEST,
        decoded: Decoded | None = None,
    ) -> None:
        self.path: Final = path
        self.data: Final = data
        self.problem: Final = problem
        self.name: Final = os.path.basename(path) if name is None else name
        self.ref: Final = ref
        self.component: Final = component
        self.in_repo: Final = in_repo
        self.from_cvo: Final = from_cvo
        self.generated_from: Final = generated_from
        self.dialect: Final = dialect
        self.decoded: Final = decoded or Decoded([], [problem] if problem else [])

    def replace(self, **changes: Any) -> "SourceFile":
        """A copy that differs in the given attributes."""
        return SourceFile(**vars(self) | changes)

    @property
    def loaded(self) -> bool:
        """Whether the CVO reads a file of this name."""
        return self.name.endswith(EXTENSIONS)

    @property
    def is_read(self) -> bool:
        """Whether it is a manifest file, or one of the two others that a release is made of."""
        return self.loaded or self.name in (IMAGE_REFERENCES, RELEASE_METADATA)

    def decode(self, data: bytes) -> Decoded:
        """What `data` would decode to as the content of this file."""
        return decode(data, self.dialect)

    def layout(self, data: bytes | None = None) -> Layout:
        """Where everything stands in the file's text, or in an edited form of it."""
        return Layout(self.data if data is None else data, self.dialect, self.decoded)
