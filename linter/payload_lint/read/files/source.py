"""A file of manifests."""

import os
from typing import Any, Final

from payload_lint.read.files.origin import BUILT, Origin
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import NEWEST, Decoded, Dialect, Problem
from payload_lint.read.yaml.positions import Layout

EXTENSIONS = (".yaml", ".yml", ".json")
IMAGE_REFERENCES = "image-references"
RELEASE_METADATA = "release-metadata"


class SourceFile:
    """One file: where it is, what it ships as, and what it decodes to. It never changes; `replace` makes another.

    `path` is as the user would write it, and `name` is the file's name in a payload. `ref` is set if it was read from
    git and not from the work tree. `problem` says why it could not be read. `generated_from` is set, though it may be
    empty, if the config says that the file is generated.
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
        origin: Origin = BUILT,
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
        self.origin: Final = origin
        self.generated_from: Final = generated_from
        self.dialect: Final = dialect
        self.decoded: Final = decoded or Decoded([], [problem] if problem else [])

    def replace(self, **changes: Any) -> "SourceFile":
        """A copy that differs in the given attributes."""
        return SourceFile(**vars(self) | changes)

    def as_cvos_own(self) -> "SourceFile":
        return self.replace(origin=self.origin._replace(shipper="cvo"))

    @property
    def address(self) -> str:
        """Its path, after its git ref if it has one."""
        return f"{self.ref}:{self.path}" if self.ref else self.path

    @property
    def loaded(self) -> bool:
        """Whether it is read as manifests, which the CVO decides by its name."""
        return self.name.endswith(EXTENSIONS) or not self.origin.is_for_cvo

    @property
    def is_read(self) -> bool:
        """Whether it is a manifest file, or one of the two others that a release is made of."""
        return self.loaded or self.name in (IMAGE_REFERENCES, RELEASE_METADATA)

    def decode(self, data: bytes) -> Decoded:
        """What `data` would decode to as the content of this file."""
        return decode(data, self.dialect)

    def layout(self, data: bytes | None = None) -> Layout:
        """Where everything stands in the file's text, or in an edited form of it."""
        return Layout(self.data if data is None else data, self.dialect)
