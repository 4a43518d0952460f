"""Finds a repository's operands: the objects that its operator applies itself, from YAML that is built into it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.globs import expand_glob, matches_path
from payload_lint.read.files.origin import OPERAND
from payload_lint.read.files.path_specs import PathSpec
from payload_lint.read.files.repository.dockerfile import image_contents
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES, SourceFile
from payload_lint.read.files.tree import Tree, join

USUAL_NAMES = ("bindata", "assets")
_NOT_ENTERED = re.compile(
    r"\..*|_.*|tests?|e2e|test[-_]?(data|assets|fixtures)|fixtures?|docs?|examples?|hack|tools|vendor|node_modules"
    r"|staging|third_party|bootkube|bootstrap.*"
)
_GENERATORS_DIRECTORIES = ("base", "common")
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_NO_DIRECTORY = (".go", ".md", ".sh", ".txt", *EXTENSIONS)  # these are most of a repository, and need no further look
_EMBED = re.compile(rb"^\s*//go:embed[ \t]+(.+)", re.MULTILINE)
_BINDATA_SOURCE = re.compile(rb"^// (\S+\.(?:ya?ml|json))\b", re.MULTILINE)


class Operands(NamedTuple):
    """The files, and the directories or files that were taken for them.

    Of the YAML and JSON files there, `left_out_count` counts those that hold no object or are a generator's input.
    """

    files: Sequence[SourceFile] = ()
    places: tuple[str, ...] = ()
    left_out_count: int = 0


def named_operands(tree: Tree, specs: Sequence[PathSpec], payload: Sequence[SourceFile], lenient: bool) -> Operands:
    """What lies at or below some paths. If `lenient`, one that does not exist is skipped."""
    places, paths, singled_out = [], [], set()
    for spec in specs:
        matches = expand_glob(tree, spec.base, spec.pattern)
        if not matches and not lenient:
            raise LintError(f'the operands "{spec.pattern}" match no file or directory')
        places += matches
        for match in matches:
            matched_paths = [match]
            if tree.is_directory(match):
                matched_paths = list(_Walk(tree, match).manifest_files())
            elif match == os.path.normpath(join(spec.base, spec.pattern)):
                singled_out.add(match)
            paths += [
                path for path in matched_paths if not any(matches_path(path, spec.base, glob) for glob in spec.exclude)
            ]
    files, left_out_count = _read(tree, paths, payload, singled_out)
    return Operands(files, tuple(places), left_out_count)


def found_operands(tree: Tree, root: str, payload: Sequence[SourceFile], dockerfile: str) -> Operands:
    """What is in a directory of a usual name, and what the program embeds or its image copies."""
    walk = _Walk(tree, root)
    beside_payload = {os.path.dirname(file.path) for file in payload if file.name == IMAGE_REFERENCES}
    shipped = {file.path for file in payload}
    paths = [p for p in walk.manifest_files() if p not in shipped and os.path.dirname(p) not in beside_payload]
    if not paths:
        return Operands()
    for_operator, for_others = _copied(tree, root, dockerfile)
    places = {}
    for path in paths:
        if _is_below(path, for_others):
            continue
        usual = _usual_directory(path, root)
        if usual:
            places[path] = usual
        elif _is_below(path, for_operator) or walk.is_embedded(path):
            places[path] = os.path.dirname(path) if os.path.dirname(path) != root else path
    files, _ = _read(tree, places, payload, set())
    taken = {places[file.path] for file in files}
    outermost = sorted(place for place in taken if not _is_below(os.path.dirname(place), taken))
    left_out_count = sum(_is_below(path, taken) for path in places) - len(files)
    return Operands(files, tuple(outermost), left_out_count)


def _read(
    tree: Tree, paths: Iterable[str], payload: Sequence[SourceFile], singled_out: set[str]
) -> tuple[list[SourceFile], int]:
    shipped = {os.path.abspath(file.path) for file in payload}
    candidates = {os.path.abspath(path): path for path in paths}
    wanted = [path for absolute, path in candidates.items() if absolute not in shipped]
    generators = _Generators(tree)
    files = [tree.read(path) for path in wanted if path in singled_out or not generators.take(path)]
    files = [file.replace(origin=OPERAND) for file in files if file.problem or _holds_object(file.data)]
    return files, len(wanted) - len(files)


def _holds_object(data: bytes) -> bool:
    """By its text, since a template, or a file with a mistake, does not decode. Only outermost keys count."""
    data = data.replace(b"\0", b"")  # UTF-16 has zeros between its letters
    keys = _KEY.findall(data)
    outermost = min((len(indent) for indent, _ in keys), default=0)
    names = {name for indent, name in keys if len(indent) == outermost}
    if _FLOW_MAPPING.search(data):
        names = set(re.findall(rb"""(\w+)["']?\s*:""", data))
    return names >= {b"apiVersion", b"kind"} and not names.isdisjoint([b"metadata", b"spec", b"items"])


_KEY = re.compile(rb"""^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?( *)(?:\{\{.*\}\})?["']?(\w+)["']?[ \t]*:""", re.MULTILINE)
_FLOW_MAPPING = re.compile(rb"""^(?:\xef\xbb\xbf)?\{\s*["']?\w""", re.MULTILINE)


def _usual_directory(path: str, root: str) -> str | None:
    steps = os.path.relpath(path, root or ".").split(os.sep)
    for position, step in enumerate(steps, 1):
        if step in USUAL_NAMES:
            return join(root, os.path.join(*steps[:position]))
    return None


def _is_below(path: str, places: set[str]) -> bool:
    """Whether a path is one of some places, or lies in one."""
    return any(step in places for step in _upwards(path))


def _upwards(path: str) -> Iterator[str]:
    while path != os.path.dirname(path):
        yield path
        path = os.path.dirname(path)
    yield path


def _copied(tree: Tree, root: str, dockerfile: str) -> tuple[set[str], set[str]]:
    """What the image has for the operator, and what it has for the CVO or the installer."""
    dockerfiles = [dockerfile]
    if not dockerfile:  # a fork of another project keeps its own in openshift/
        patterns = ("[DC]o[cn]*erfile*", "openshift/*[DC]o[cn]*erfile*")
        dockerfiles = [path for pattern in patterns for path in expand_glob(tree, root, pattern)]
    for_operator: set[str] = set()
    for_others: set[str] = set()
    for path in filter(tree.is_file, dockerfiles):
        text = tree.read(path).data.decode("utf-8-sig", errors="replace")
        for directory, spec in image_contents(text, tree, root):
            sources = expand_glob(tree, spec.base, spec.pattern)
            if f"{directory}/".startswith(("/manifests/", "/usr/share/bootkube/")):
                for_others.update(source for source in sources if os.path.basename(source) not in USUAL_NAMES)
            elif spec.pattern != ".":
                for_operator.update(sources)
    return for_operator, for_others


class _Walk:
    """The directories at and below one, less those that hold tests, documents and other people's code."""

    def __init__(self, tree: Tree, top: str) -> None:
        self._tree = tree
        self._top = top
        self._names: dict[str, list[str]] = {}
        self._embedded: dict[str, set[str]] = {}
        pending = [top]
        for directory in pending:
            self._names[directory] = tree.names(directory)
            for name in self._names[directory]:
                if not name.endswith(_NO_DIRECTORY) and not _NOT_ENTERED.fullmatch(name):
                    path = join(directory, name)
                    if tree.is_directory(path) and not tree.is_link(path):
                        pending.append(path)

    def manifest_files(self) -> Iterator[str]:
        for directory, names in sorted(self._names.items()):
            paths = (join(directory, name) for name in names if name.endswith(EXTENSIONS) and name[0] != ".")
            yield from filter(self._tree.is_file, paths)

    def is_embedded(self, path: str) -> bool:
        """Go embeds only what lies at or below its own directory, so no other code need be read."""
        directories = (directory for directory in _upwards(path) if directory in self._names)
        return path in self._listed or any(_is_below(path, self._embedded_by(one)) for one in directories)

    def _embedded_by(self, directory: str) -> set[str]:
        if directory not in self._embedded:
            names = [name for name in self._names[directory] if name.endswith(".go") and not name.endswith("_test.go")]
            lines = [line for name in names for line in _EMBED.findall(self._tree.read(join(directory, name)).data)]
            patterns = (word.strip('"`').removeprefix("all:") for line in lines for word in os.fsdecode(line).split())
            self._embedded[directory] = {path for one in patterns for path in expand_glob(self._tree, directory, one)}
        return self._embedded[directory]

    @cached_property
    def _listed(self) -> set[str]:
        """go-bindata names its sources at the top of the file that it writes, from the top of the repository."""
        listed: set[str] = set()
        for directory, names in self._names.items():
            for name in (name for name in names if fnmatchcase(name, "*bindata*.go")):
                head = self._tree.read(join(directory, name)).data.partition(b"\npackage ")[0]
                listed.update(join(self._top, os.fsdecode(source)) for source in _BINDATA_SOURCE.findall(head))
        return listed


class _Generators:
    """Knows the files from which kustomize, or a generator like it, makes the real operands."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._known: dict[str, bool] = {}

    def take(self, path: str) -> bool:
        directory, name = os.path.split(path)
        if directory not in self._known:
            self._known[directory] = self._take_all_of(directory)
        return self._known[directory] or ".patch." in name

    def _take_all_of(self, directory: str) -> bool:
        if any(self._tree.is_file(join(directory, name)) for name in _KUSTOMIZATIONS):
            return True
        for step in _upwards(directory):
            parent, name = os.path.split(step)
            if name in USUAL_NAMES:
                break
            if name == "patches" or (name in _GENERATORS_DIRECTORIES and self._has_output(parent)):
                return True
        return False

    def _has_output(self, parent: str) -> bool:
        return any(expand_glob(self._tree, parent, f"{above}generated") for above in ("", "*/", "*/*/"))
