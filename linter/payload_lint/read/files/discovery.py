"""Finds what a repository ships, when no config says."""

import os
import re
from typing import NamedTuple

from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.path_specs import PathSpec, listed_files
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES
from payload_lint.read.files.tree import Tree
from payload_lint.util.wording import counted, shortened

_OPERATOR_LABEL = "io.openshift.release.operator"
_PLACES = ("", "*/", "images/*/")
_USUAL = ("manifests", "install", "openshift/manifests")


class Discovery(NamedTuple):
    """What ships; the Dockerfile that says so, if one does; and what could not be worked out."""

    specs: list[PathSpec]
    dockerfile: str = ""
    notices: tuple[str, ...] = ()


def discover(tree: Tree, root: str, dockerfile: str | None = None) -> Discovery:
    """Follow the Dockerfile that OpenShift builds; failing that, take the usual directory."""
    doubts: list[str] = []
    for place in _PLACES:
        paths = [dockerfile] if dockerfile else _dockerfiles(tree, root, place)
        found = [_follow(tree, root, path, text) for path, text in _likeliest_first(tree, paths)]
        doubts += [notice for one in found[:1] for notice in one.notices]
        if shipping := [(one, files) for one in found if (files := _manifests(tree, one.specs))]:
            (best, files), *rest = shipping
            rivals = [one.dockerfile for one, other in rest if other != files]
            more = [f"{name} ships other files than {best.dockerfile}, and was not followed" for name in rivals[:1]]
            return best._replace(notices=(*best.notices, *more))
    usual = [spec for spec in (PathSpec(root, name) for name in _USUAL) if _manifests(tree, [spec])]
    return Discovery(usual[:1], notices=tuple(dict.fromkeys(doubts)))


def _dockerfiles(tree: Tree, root: str, place: str) -> list[str]:
    return [path for path in expand_glob(tree, root, f"{place}*[DC]o[cn]*erfile*") if tree.is_file(path)]


def _likeliest_first(tree: Tree, paths: list[str]) -> list[tuple[str, str]]:
    """OpenShift builds a file with the operator label; of several, the one that is named for it."""
    texts = {path: tree.read(path).data.decode("utf-8-sig", errors="replace") for path in paths}
    labelled = {path: text for path, text in texts.items() if _OPERATOR_LABEL in text}

    def rank(item: tuple[str, str]) -> tuple[bool, int]:
        return not re.search(r"\b(?:ocp|openshift|rhel[789]?)\b", os.path.basename(item[0])), len(item[0])

    return sorted(((path, text) for path, text in (labelled or texts).items() if "manifests" in text), key=rank)


def _follow(tree: Tree, root: str, path: str, text: str) -> Discovery:
    from payload_lint.read.files.dockerfile import shipped_paths

    specs, unfollowed = shipped_paths(text, tree, root)
    notices = [
        f"{path}: could not follow {counted(len(unfollowed), 'step')} that may change /manifests: {shortened(first)}"
        + (", and the like" if unfollowed[1:] else "")
        for first in unfollowed[:1]
    ]
    return Discovery(specs, path, tuple(notices))


def _manifests(tree: Tree, specs: list[PathSpec]) -> dict[str, str]:
    files = listed_files(tree, specs, lenient=True)
    return {path: name for path, name in files.items() if name.endswith((*EXTENSIONS, IMAGE_REFERENCES))}
