"""`.payload-lint.yaml`: finding it, reading it, and merging it with the command line."""

import os
from typing import Any

from payload_lint.config.options import NO_PREVIOUS, Options
from payload_lint.errors import LintError
from payload_lint.model.manifest.field import first_document
from payload_lint.read.files.formats import validate
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.globs import matches_path
from payload_lint.read.files.image import is_pull_spec
from payload_lint.read.files.path_specs import PathSpec
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import DISK, Tree, join
from payload_lint.read.yaml.decoded_files import DecodedFiles

FILE_NAME = ".payload-lint.yaml"
_NAMES = (FILE_NAME, ".payload-lint.yml")
FORMAT_VERSION = 1
_OPTION_NAMES = {"index": "index_file"}
_FILES = ("payload", "index", "overrides", "install-config", "baseline")


class Config:
    """The settings in force. `options` is the command line with the file's settings filled in.

    `decoded_files` is shared by all that is loaded under these settings.
    """

    def __init__(self, options: Options, tree: Tree = DISK, decoded_files: DecodedFiles | None = None) -> None:
        self.decoded_files = decoded_files or DecodedFiles()
        self.base = ""
        self.source = first_document(SourceFile(FILE_NAME))
        self._content: dict[str, Any] = {}
        nearest = (nearest_config(start, tree) for start in (".", *(options.paths or options.operands)[:1]))
        path = options.config or next(filter(None, nearest), None)
        if path:
            self.source = first_document(read_settings(path, tree))
            if self.source.body is not None:
                self._content = self.source.body
            validate(path, self._content, "config", FORMAT_VERSION)
            if path != os.devnull:
                self.base = os.path.dirname(path)
        if options.cluster is not None and options.install_config is not None:
            raise LintError("--cluster and --install-config each name the one cluster; give only one")
        stored = self._stored_options(tree)
        self.options = options._replace(
            **{name: value for name, value in stored.items() if getattr(options, name) is None}
        )

    def _stored_options(self, tree: Tree) -> dict[str, Any]:
        """The file's settings that stand for flags, with their paths taken from the file's directory."""
        content = self._content
        stored = {key: content.get(key) for key in ("release", "component", "fail-on")}
        stored |= {key: join(self.base, content[key]) for key in _FILES if key in content}
        if is_pull_spec(content.get("payload", "")):
            stored["payload"] = content["payload"]
        if "previous" in content:
            names = self.source["previous"].texts or [content["previous"]]
            stored["previous"] = tuple(self._directory_or_ref(name, tree) for name in names)
        return {_OPTION_NAMES.get(key, key.replace("-", "_")): value for key, value in stored.items()}

    @property
    def paths(self) -> list[PathSpec]:
        return self._specs("paths")

    @property
    def operands(self) -> list[PathSpec] | None:
        """None if the file leaves them to be found."""
        return self._specs("operands") if "operands" in self._content else None

    @property
    def bundles(self) -> list[PathSpec] | None:
        """None if the file leaves them to be found."""
        return self._specs("bundles") if "bundles" in self._content else None

    def _specs(self, key: str) -> list[PathSpec]:
        entries = ({"path": entry} if isinstance(entry, str) else entry for entry in self._content.get(key, []))
        return [PathSpec(self.base, e["path"], tuple(e.get("exclude", ())), e.get("as")) for e in entries]

    def source_of(self, path: str) -> str | None:
        """What a file is generated from, if the config says that it is generated; it may not say from what."""
        for entry in self._content.get("generated", []):
            if any(matches_path(path, self.base, glob) for glob in (entry["path"], f"{entry['path'].rstrip('/')}/*")):
                return join(self.base, entry["source"]) if "source" in entry else ""
        return None

    @property
    def declared(self) -> dict[str, list[str]]:
        """Names that are newer than our release data, by the section that they belong in."""
        return {key.replace("-", "_"): names for key, names in self._content.get("declare", {}).items()}

    @property
    def moved(self) -> frozenset[tuple[str, str, str]]:
        """The kind, namespace and name of each object that another component has taken over."""
        return frozenset((e["kind"], e.get("namespace", ""), e["name"]) for e in self._content.get("moved", []))

    @property
    def levels(self) -> dict[str, str]:
        """The level that the file gives each rule or family. YAML reads an unquoted `off` as false."""
        return {name: level or "off" for name, level in self._content.get("rules", {}).items()}

    @property
    def select(self) -> list[str]:
        """The rules and families that the file chooses."""
        return list(self._content.get("select", ["default"]))

    def _directory_or_ref(self, name: str, tree: Tree) -> str:
        if name != NO_PREVIOUS and tree.is_directory(join(self.base, name)):
            return join(self.base, name)
        return name


def nearest_config(start: str, tree: Tree) -> str | None:
    """The nearest config file from a directory up to the top of its repository."""
    directory = os.path.abspath(start)
    top = repository_root(directory) or directory
    while True:
        for path in (os.path.join(directory, name) for name in _NAMES):
            if tree.exists(path):
                return path if os.path.isabs(start) else os.path.relpath(path)
        if directory == top:
            return None
        directory = os.path.dirname(directory)
