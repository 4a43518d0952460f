"""Finds a repository's operands: the objects that its operator applies itself, from YAML that is built into it."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.globs import expand_glob, matches_path
from payload_lint.read.files.origin import OPERAND
from payload_lint.read.files.path_specs import PathSpec
from payload_lint.read.files.repository.directories import USUAL_NAMES, files_below, steps_below, upwards
from payload_lint.read.files.repository.dockerfile import DOCKERFILE_NAMES, image_contents, text_of
from payload_lint.read.files.repository.go_embed import embedded_files
from payload_lint.read.files.repository.left_out import KUSTOMIZATIONS, RulesOfThumb
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.read.files.tree import Tree, join
from payload_lint.read.yaml.headers import holds_object

_MANIFEST_NAME = re.compile(r".*\.(?:ya?ml|json|(?:go)?te?mpl(?:ate)?|tpl|(?:ya?ml|json)\.in)", re.IGNORECASE)
# These may quote a manifest, or have lines that look like its keys.
_NO_MANIFEST = (".go", ".md", ".adoc", ".html", ".sh", ".py", ".js", ".jsonnet", ".libsonnet", ".patch")


class Operands(NamedTuple):
    """The files, and the directories or files that were taken for them.

    `left_out` has the directories and files that hold objects, and that a rule of thumb has left out.
    `count_without_object` counts the YAML and JSON files among the operands that hold no object.
    """

    files: Sequence[SourceFile] = ()
    places: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    count_without_object: int = 0


class _Candidate(NamedTuple):
    """A file that lies at or below a `place` of operands, and what a rule of thumb leaves it out with, if one does."""

    path: str
    place: str
    left_out_with: str | None = None


def named_operands(tree: Tree, specs: Sequence[PathSpec], payload: Sequence[SourceFile], lenient: bool) -> Operands:
    """What lies at or below some paths. If `lenient`, one that does not exist is skipped."""
    places, candidates = [], []
    for spec in specs:
        matches = expand_glob(tree, spec.base, spec.pattern)
        if not matches and not lenient:
            raise LintError(f'the operands "{spec.pattern}" match no file or directory')
        places += matches
        for match in matches:
            for candidate in _named(tree, spec, match):
                if not any(matches_path(candidate.path, spec.base, glob) for glob in spec.exclude):
                    candidates.append(candidate)
    return _read(tree, candidates, payload)._replace(places=tuple(places))


def _named(tree: Tree, spec: PathSpec, match: str) -> list[_Candidate]:
    if tree.is_directory(match):
        rules = RulesOfThumb(tree, match)
        paths = filter(_MANIFEST_NAME.fullmatch, files_below(tree, match, among_operands=True))
        return [_Candidate(path, match, rules.left_out_with(path)) for path in paths]
    if match == os.path.normpath(join(spec.base, spec.pattern)):
        return [_Candidate(match, match)]
    return [_Candidate(match, match, RulesOfThumb(tree, spec.base).left_out_with(match))]


def found_operands(tree: Tree, root: str, payload: Sequence[SourceFile], dockerfile: str) -> Operands:
    """What is in a directory of a usual name, and what the program embeds or its image copies."""
    rules = RulesOfThumb(tree, root)
    files = files_below(tree, root)
    embedded = embedded_files(tree, root, files)
    dockerfiles = [path for path in files if _is_dockerfile(path) and not rules.left_out_with(path)]
    for_operator, for_cvo, for_installer = _copied(tree, root, dockerfiles, dockerfile)
    linked = [path for source in for_operator if tree.is_link(source) for path in _files_behind(tree, source)]
    for_cvo_too = {os.path.dirname(file.path) for file in payload if file.name == IMAGE_REFERENCES}

    candidates = []
    for path in sorted({*files, *embedded, *linked}, key=os.path.split):
        is_manifest = _MANIFEST_NAME.fullmatch(path) or (path in embedded and not path.endswith(_NO_MANIFEST))
        if not is_manifest or os.path.dirname(path) in for_cvo_too or _outermost(path, for_cvo):
            continue
        place = _usual_directory(path, root)
        if not place and (path in embedded or _outermost(path, for_operator)):
            place = os.path.dirname(path) if os.path.dirname(path) != root else path
        if place:
            left_out_with = rules.left_out_with(path, embedded.get(path)) or _outermost(path, for_installer)
            candidates.append(_Candidate(path, place, left_out_with))
    return _read(tree, candidates, payload)


def _read(tree: Tree, candidates: list[_Candidate], payload: Sequence[SourceFile]) -> Operands:
    """A file that is reached twice is taken if either way takes it."""
    shipped = {os.path.abspath(file.path) for file in payload}
    by_path: dict[str, _Candidate] = {}
    for candidate in candidates:
        absolute = os.path.abspath(candidate.path)
        if absolute not in shipped and (absolute not in by_path or not candidate.left_out_with):
            by_path[absolute] = candidate
    files, places, left_out, without_object = [], set(), set(), []
    for path, place, left_out_with in by_path.values():
        if os.path.basename(path) in KUSTOMIZATIONS or not tree.is_file(path):
            continue
        file = tree.read(path)
        if not file.problem and not holds_object(file.data):
            without_object += [path] if _MANIFEST_NAME.fullmatch(path) else []
        elif left_out_with:
            left_out.add(left_out_with)
        else:
            files.append(file.replace(origin=OPERAND))
            places.add(place)
    count = sum(_outermost(path, places) is not None for path in without_object)
    return Operands(files, _all_outermost(places), tuple(sorted(left_out)), count)


def _usual_directory(path: str, root: str) -> str | None:
    steps = steps_below(root, path)
    for position, step in enumerate(steps, 1):
        if step in USUAL_NAMES:
            return join(root, os.path.join(*steps[:position]))
    return None


def _outermost(path: str, places: set[str]) -> str | None:
    """The outermost of some places that a path is, or lies in."""
    return next((step for step in reversed(list(upwards(path))) if step in places), None)


def _all_outermost(places: set[str]) -> tuple[str, ...]:
    return tuple(sorted(place for place in places if _outermost(place, places) == place))


def _files_behind(tree: Tree, link: str) -> list[str]:
    return files_below(tree, link, among_operands=True) if tree.is_directory(link) else []


def _is_dockerfile(path: str) -> bool:
    name = os.path.basename(path)
    if name.endswith(_NO_MANIFEST) or not fnmatchcase(name, DOCKERFILE_NAMES):
        return False
    return not re.search(r"\b(?:tests?|e2e)\b", name)


class _Copied(NamedTuple):
    """The files and directories that images take from the repository, by whom they are for."""

    for_operator: set[str]
    for_cvo: set[str]
    for_installer: set[str]


def _copied(tree: Tree, root: str, dockerfiles: Iterable[str], main_dockerfile: str) -> _Copied:
    """A Dockerfile is built from the top of the repository, or from its own directory."""
    copied = _Copied(set(), set(), set())
    for path in filter(tree.is_file, dict.fromkeys([*dockerfiles, main_dockerfile])):
        text = text_of(tree, path)
        for context in dict.fromkeys([root, os.path.dirname(path)]):
            for directory, spec in image_contents(text, tree, context):
                sources = expand_glob(tree, spec.base, spec.pattern)
                others = [source for source in sources if os.path.basename(source) not in USUAL_NAMES]
                if spec.pattern == "." and context == root:
                    continue
                if f"{directory}/".startswith("/usr/share/bootkube/"):
                    copied.for_installer.update(others)
                elif f"{directory}/".startswith("/manifests/"):
                    copied.for_cvo.update(others)
                elif spec.pattern != ".":
                    copied.for_operator.update(sources)
    return copied
