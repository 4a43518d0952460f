"""What a Dockerfile puts in an image's /manifests, as far as its COPY, ADD, rm and mv lines tell."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator

from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.inputs import PathSpec
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES
from payload_lint.read.files.tree import Tree

OPERATOR_LABEL = "io.openshift.release.operator"
_TARGET = "/manifests"


def shipped_paths(text: str, tree: Tree) -> tuple[list[PathSpec], list[str]]:
    """The paths, relative to the current directory; and the sources that could not be found there."""
    specs: list[PathSpec] = []
    lost: list[str] = []
    for verb, rest in _instructions(text):
        if verb == "FROM":  # only the last stage ships
            specs, lost = [], []
        elif verb in ("COPY", "ADD") and len(words := _words(rest)) > 1:
            *sources, target = [word for word in words if not word.startswith("--")] or [""]
            target = posixpath.normpath(posixpath.join("/", target))
            name = posixpath.basename(target) if posixpath.dirname(target) == _TARGET else ""
            renamed = name.endswith(EXTENSIONS) or name == IMAGE_REFERENCES
            for source in sources if target == _TARGET or renamed else ():
                if found := _in_checkout(source, tree):
                    specs.append(
                        PathSpec("", found, rename=name if renamed and name != posixpath.basename(found) else None)
                    )
                else:
                    lost.append(source)
        elif verb == "RUN":
            for command in re.split(r"&&|;", rest):
                specs = _after_command(_words(command), specs, tree)
    return specs, lost


def _after_command(words: list[str], specs: list[PathSpec], tree: Tree) -> list[PathSpec]:
    names = [word.removeprefix(_TARGET + "/") for word in words[1:] if word.startswith(_TARGET + "/")]

    def holding(spec: PathSpec, glob: str) -> list[str]:
        return [
            p
            for m in expand_glob(tree, "", spec.pattern)
            for p in expand_glob(tree, m if tree.is_directory(m) else posixpath.dirname(m), glob)
        ]

    if words[:1] == ["rm"]:
        return [spec._replace(exclude=(*spec.exclude, *(n for n in names if holding(spec, n)))) for spec in specs]
    if words[:1] == ["mv"] and len(names) == 2:
        return specs + [PathSpec("", path, rename=names[1]) for spec in specs for path in holding(spec, names[0])][:1]
    return specs


def _in_checkout(source: str, tree: Tree) -> str | None:
    """A source in a build stage is the checkout under some prefix, such as /go/src/github.com/org/repo."""
    steps = [step for step in source.split("/") if step not in ("", ".")]
    tails = ("/".join(steps[start:]) for start in range(len(steps) if source.startswith(("/", "$")) else 1))
    found = next((tail for tail in tails if tail and not tail.startswith("*") and expand_glob(tree, "", tail)), None)
    return found.removesuffix("/*") if found else None


def _instructions(text: str) -> Iterator[tuple[str, str]]:
    lines = "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))
    for line in re.sub(r"\\[ \t]*\n", " ", lines).splitlines():
        if len(parts := line.split(None, 1)) == 2:
            yield parts[0].upper(), parts[1]


def _words(text: str) -> list[str]:
    try:
        bracket = re.search(r'\[\s*".*\]\s*$', text)
        return [str(word) for word in json.loads(bracket[0])] if bracket else shlex.split(text)
    except ValueError:
        return []
