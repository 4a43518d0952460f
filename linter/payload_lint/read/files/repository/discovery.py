"""Finds what a repository ships, when no config says."""

import os
import re
from typing import NamedTuple

from payload_lint.read.files.bundles import bundle_directory, bundles_in, subdirectories
from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.path_specs import PathSpec, listed_files
from payload_lint.read.files.repository.dockerfile import DOCKERFILE_NAMES, shipped_paths, text_of
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES
from payload_lint.read.files.tree import Tree
from payload_lint.util.wording import counted, shortened

_OPERATOR_LABEL = "io.openshift.release.operator"
_BUNDLE_LABEL = "operators.operatorframework.io.bundle."
_PLACES = ("", "*/", "images/*/")
_USUAL = ("manifests", "install", "openshift/manifests")


class Build(NamedTuple):
    """A Dockerfile's text, and its steps that were not followed and may ship more files."""

    text: str = ""
    unfollowed: frozenset[str] = frozenset()


class Discovery(NamedTuple):
    """What ships; the Dockerfile that says so, if one does; and what could not be worked out."""

    specs: list[PathSpec]
    dockerfile: str = ""
    notices: tuple[str, ...] = ()
    build: Build = Build()


def discover(tree: Tree, root: str, dockerfile: str | None = None) -> Discovery:
    """Follow the Dockerfile that OpenShift builds; failing that, take the usual directory."""
    earlier_notices: list[str] = []
    for place in _PLACES:
        paths = [dockerfile] if dockerfile else _dockerfiles(tree, root, place)
        discoveries = [_follow(tree, root, path, text) for path, text in _likeliest_first(tree, paths)]
        earlier_notices += [notice for one in discoveries[:1] for notice in one.notices]
        listed = [(one, _manifests(tree, one.specs)) for one in discoveries]
        shipping = [(one, files) for one, files in listed if files]
        if shipping:
            (best, files), *rest = shipping
            if not dockerfile and not _is_for_the_cvo(tree, paths, files):
                reason = f"{best.dockerfile} lacks the label {_OPERATOR_LABEL}, so its /manifests is not checked"
                return Discovery([], notices=(reason,))
            rivals = [one.dockerfile for one, other in rest if other != files]
            more = [f"{name} ships other files than {best.dockerfile}, and was not followed" for name in rivals[:1]]
            return best._replace(notices=(*best.notices, *more))
    return _usual_directory(tree, root, earlier_notices)


def _usual_directory(tree: Tree, root: str, earlier_notices: list[str]) -> Discovery:
    """The first of the usual directories that holds the CVO's files, with the notices about the Dockerfiles."""
    dockerfiles = [path for place in _PLACES for path in _dockerfiles(tree, root, place)]
    notices = list(earlier_notices)
    for spec in (PathSpec(root, name) for name in _USUAL):
        files = _manifests(tree, [spec])
        if files and _is_for_the_cvo(tree, dockerfiles, files):
            return Discovery([spec], notices=tuple(dict.fromkeys(notices)))
        if files:
            notices.append(f"no Dockerfile has the label {_OPERATOR_LABEL}, so {spec.pattern}/ is not checked")
    return Discovery([], notices=tuple(dict.fromkeys(notices)))


def _dockerfiles(tree: Tree, root: str, place: str) -> list[str]:
    return [path for path in expand_glob(tree, root, place + DOCKERFILE_NAMES) if tree.is_file(path)]


def _likeliest_first(tree: Tree, paths: list[str]) -> list[tuple[str, str]]:
    """OpenShift builds a file with the operator label; of several, the one that is named for it."""
    texts = {path: text_of(tree, path) for path in paths}
    labelled = {path: text for path, text in texts.items() if _OPERATOR_LABEL in text}
    unlabelled = {path: text for path, text in texts.items() if _BUNDLE_LABEL not in text}

    def rank(item: tuple[str, str]) -> tuple[bool, int]:
        return not re.search(r"\b(?:ocp|openshift|rhel[789]?)\b", os.path.basename(item[0])), len(item[0])

    return sorted(((path, text) for path, text in (labelled or unlabelled).items() if "manifests" in text), key=rank)


def _follow(tree: Tree, root: str, path: str, text: str) -> Discovery:
    specs, unfollowed = shipped_paths(text, tree, root)
    notices = [
        f"{path}: could not follow {counted(len(unfollowed), 'step')} that may change /manifests: {shortened(first)}"
        + (", and the like" if unfollowed[1:] else "")
        for first in unfollowed[:1]
    ]
    may_add_files = frozenset(step for step in unfollowed if not step.startswith("sed "))
    return Discovery(specs, path, tuple(notices), Build(text, may_add_files))


def ships_nothing(tree: Tree, root: str, dockerfile: str) -> bool:
    """Whether a Dockerfile builds an image for the CVO, and surely puts no manifest into it."""
    text = text_of(tree, dockerfile)
    specs, unfollowed = shipped_paths(text, tree, root)
    return _OPERATOR_LABEL in text and not specs and not unfollowed


def _manifests(tree: Tree, specs: list[PathSpec]) -> dict[str, str]:
    files = listed_files(tree, specs, lenient=True)
    if _is_bundle(tree, files):
        return {}
    return {path: name for path, name in files.items() if name.endswith((*EXTENSIONS, IMAGE_REFERENCES))}


def _is_for_the_cvo(tree: Tree, dockerfiles: list[str], files: dict[str, str]) -> bool:
    """oc reads /manifests only in a labelled image. A build system may add the label, so the files have a say too."""
    text = b"".join(tree.read(path).data for path in dockerfiles)
    if _OPERATOR_LABEL.encode() in text or b"LABEL" not in text:  # with no labels at all, they come from elsewhere
        return True
    if any(name.startswith("0000_") or name == IMAGE_REFERENCES for name in files.values()):
        return True
    annotated = sum(b"release.openshift.io/" in tree.read(path).data for path in files)
    return 2 * annotated >= len(files)


def _is_bundle(tree: Tree, files: dict[str, str]) -> bool:
    """An operator that OLM installs keeps its bundle in /manifests too. The CVO never sees that."""
    if any(name.startswith("0000_") for name in files.values()):
        return False
    homes = {os.path.dirname(path) for path in files}
    channels = [channel for home in homes for channel in subdirectories(tree, home)]
    return any(bundles_in(tree, bundle_directory(directory)) for directory in (*homes, *channels))
