"""What a Dockerfile puts in an image's /manifests.

Each stage is followed as a list of what it has copied from the checkout, and to where. Of shell commands, only cd,
mkdir, rm, mv and cp are understood.
"""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.path_specs import PathSpec, spec_files
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES
from payload_lint.read.files.tree import Tree

TARGET = "/manifests"
DOCKERFILE_NAMES = "*[DC]o[cn]*erfile*"
_UNKNOWN_WORKDIR = "/.workdir"  # a builder image sets its own
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_MOST_EXPANSION = 4096  # characters, on one line
_HARMLESS = ("", "ls", "echo", "chmod", "chown", "chgrp", "test", "[", "set", "true", "exit", "cat")


class Shipped(NamedTuple):
    """The paths that end up in /manifests, and the lines that bear on it and could not be followed."""

    specs: list[PathSpec]
    unfollowed: list[str]


class _Stage:
    """`copies` pairs a directory of the image with what was put into it."""

    def __init__(self, tree: Tree, context: str, workdir: str) -> None:
        self.tree, self.context, self.workdir = tree, context, workdir
        self.copies: list[tuple[str, PathSpec]] = []
        self.unfollowed: list[tuple[str, list[str]]] = []  # a line, and the paths that it may change

    def holding(self, path: str) -> list[PathSpec]:
        """What a path in the image, which may be a glob, stands for in the checkout."""
        specs = []
        for directory, spec in self.copies:
            below = posixpath.relpath(path, directory)
            if below in (".", "*"):
                specs.append(spec)
            elif not below.startswith(".."):
                specs += self._below(spec, below)
        return specs

    def _below(self, spec: PathSpec, below: str) -> list[PathSpec]:
        inner = spec._replace(pattern=posixpath.normpath(posixpath.join(spec.pattern, below)))
        if not spec.rename and expand_glob(self.tree, self.context, inner.pattern):
            return [inner]
        files = (path for name, path in spec_files(self.tree, spec).items() if fnmatchcase(name, below))
        return [PathSpec(self.context, posixpath.relpath(path, self.context or ".")) for path in files]

    def put(self, specs: list[PathSpec], target: str, into_directory: bool) -> None:
        name = posixpath.basename(target)
        if into_directory or not (name.endswith(EXTENSIONS) or name == IMAGE_REFERENCES):
            self.copies += [(target, spec) for spec in specs]
            return
        for spec in specs[:1]:
            same = name == posixpath.basename(spec.pattern)
            self.copies.append((posixpath.dirname(target), spec._replace(rename=None if same else name)))

    def remove(self, path: str) -> None:
        directory, glob = posixpath.split(path)
        kept = []
        for home, spec in self.copies:
            if home == path or (home == directory and spec.rename and fnmatchcase(spec.rename, glob)):
                continue
            named = home == directory and any(fnmatchcase(name, glob) for name in spec_files(self.tree, spec))
            if home != directory and not (below := posixpath.relpath(path, home)).startswith(".."):
                spec = spec._replace(exclude=(*spec.exclude, posixpath.normpath(posixpath.join(spec.pattern, below))))
            kept.append((home, spec._replace(exclude=(*spec.exclude, glob)) if named else spec))
        self.copies = kept

    def unparsed_lines_affecting(self, path: str) -> list[str]:
        """The lines that were not followed, and may have changed what is at a path."""
        return [
            line
            for line, paths in self.unfollowed
            if any(f"{one}/".startswith(f"{path}/") or fnmatchcase(one, path) for one in paths)
        ]


def text_of(tree: Tree, dockerfile: str) -> str:
    return tree.read(dockerfile).data.decode("utf-8-sig", errors="replace")


def shipped_paths(text: str, tree: Tree, context: str = "") -> Shipped:
    """Follow a Dockerfile whose build context is the directory `context`."""
    stage = _last_stage(text, tree, context)
    return Shipped([*dict.fromkeys(stage.holding(TARGET))], [*dict.fromkeys(stage.unparsed_lines_affecting(TARGET))])


def image_contents(text: str, tree: Tree, context: str) -> list[tuple[str, PathSpec]]:
    """Each directory of the image, with what is put into it from the checkout."""
    return _last_stage(text, tree, context).copies


def _last_stage(text: str, tree: Tree, context: str) -> _Stage:
    instructions = list(_instructions(text))
    last = max((n for n, (verb, _) in enumerate(instructions) if verb == "FROM"), default=0)
    stage = _Stage(tree, context, "/")
    stages: dict[str, _Stage] = {}
    variables: dict[str, str] = {}
    for number, (verb, written) in enumerate(instructions):
        rest = _expanded(written, variables)
        words = [word for word in _words(rest) if not word.startswith("--")]
        if verb == "FROM":
            stage = _Stage(tree, context, "/" if number == last else _UNKNOWN_WORKDIR)
            _begin(stage, [word.lower() for word in words], stages)
        elif verb in ("ARG", "ENV"):
            variables.update((name, value) for name, _, value in (word.partition("=") for word in words) if value)
        elif verb == "WORKDIR" and words:
            stage.workdir = _absolute(stage.workdir, words[0])
        elif verb in ("COPY", "ADD") and len(words) > 1:
            _copy(stage, rest, words, stages)
        elif verb == "RUN":
            _run(stage, rest)
    return stage


def _expanded(line: str, variables: dict[str, str]) -> str:
    """A variable can double on each line. Past the bound, a line's variables stay as they are, and so are unknown."""
    added = sum(len(variables.get(braced or bare, "")) for braced, bare in _VARIABLE.findall(line))
    if added > _MOST_EXPANSION:
        return line
    return _VARIABLE.sub(lambda match: variables.get(match[1] or match[2], match[0]), line)


def _begin(stage: _Stage, words: list[str], stages: dict[str, _Stage]) -> None:
    """`FROM base AS name`: the stage inherits from an earlier one, and is known by its position and its name."""
    if words and words[0] in stages:
        base = stages[words[0]]
        stage.workdir, stage.copies, stage.unfollowed = base.workdir, [*base.copies], [*base.unfollowed]
    position = str(sum(name.isdecimal() for name in stages))
    stages.update(dict.fromkeys([position, *words[2:3]], stage))


def _copy(stage: _Stage, line: str, words: list[str], stages: dict[str, _Stage]) -> None:
    origin, target = re.search(r"--from=(\S+)", line), _absolute(stage.workdir, words[-1])
    excluded = tuple(re.findall(r"--exclude=(\S+)", line))
    for source in words[:-1]:
        if not origin:
            pattern = posixpath.normpath(source.lstrip("/") or ".")
            specs = [PathSpec(stage.context, pattern)] if expand_glob(stage.tree, stage.context, pattern) else []
        elif builder := stages.get(origin[1].lower()):
            path = _absolute("/", source)
            specs = builder.holding(path) or _by_its_tail(path, builder)
            stage.unfollowed += [
                (unparsed_line, [target]) for unparsed_line in builder.unparsed_lines_affecting(path.removesuffix("/*"))
            ]
        else:
            specs = []
        if not specs:
            stage.unfollowed.append((f"COPY of {source}, which is not in this checkout", [target]))
        specs = [spec._replace(exclude=spec.exclude + excluded) for spec in specs]
        stage.put(specs, target, words[-1].endswith("/"))


def _by_its_tail(path: str, builder: _Stage) -> list[PathSpec]:
    """A builder with no WORKDIR has the checkout under some prefix, such as /go/src/github.com/org/repo."""
    steps = path.split("/")[1:]
    tails = ("/".join(steps[start:]) for start in range(1, len(steps)) if not steps[start].startswith("*"))
    for tail in tails:
        if copies := builder.holding(f"{_UNKNOWN_WORKDIR}/{tail}"):
            return copies
        if "/src/" in path and expand_glob(builder.tree, builder.context, tail):  # the base image may hold the source
            return [PathSpec(builder.context, tail)]
    return []


def _run(stage: _Stage, script: str) -> None:
    here, depth = stage.workdir, 0
    for command in map(str.strip, re.split(r"&&|\|\||;", re.sub(r"^(?:--\S+\s+)+", "", script))):
        words = _words(command)
        while words[:1] in (["then"], ["else"], ["do"]):
            words = words[1:]
        program, *arguments = words or [""]
        if program in ("if", "for", "while", "case"):
            depth += 1
        elif program in ("fi", "done", "esac"):
            depth -= 1
        paths = [_absolute(here, word) for word in arguments if not word.startswith("-")]
        plain = not depth and paths and not re.search(r"[$`{|<>]", command)
        if program == "cd" and paths:
            here = paths[0]
        elif plain and program == "rm":
            for path in paths:
                stage.remove(path)
        elif plain and program in ("cp", "mv") and all(map(stage.holding, paths[:-1])):
            for path in paths[:-1]:
                _transfer(stage, path, paths[-1], program == "mv")
        elif program not in ("mkdir", "fi", "done", *_HARMLESS) or ">" in command:
            stage.unfollowed.append((" ".join(words), [here, *paths] if here == TARGET else paths))


def _transfer(stage: _Stage, source: str, target: str, moves: bool) -> None:
    specs = stage.holding(source)
    whole_directory = "*" not in source and any(
        stage.tree.is_directory(posixpath.join(s.base, s.pattern)) for s in specs
    )
    if moves:
        stage.remove(source)
    if whole_directory and stage.holding(target):  # it becomes a subdirectory of one that exists
        target = posixpath.join(target, posixpath.basename(source))
    stage.put(specs, target, False)


def _absolute(directory: str, path: str) -> str:
    return "/" + posixpath.normpath(posixpath.join(directory, path)).lstrip("/")


def _instructions(text: str) -> Iterator[tuple[str, str]]:
    text = "\n".join(line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#"))
    text = re.sub(r"\\[ \t]*\n", " ", text)
    text = re.sub(r"(?ms)<<-?\W?(\w+)\W?\n(.*?)^\s*\1$", lambda heredoc: heredoc[2].replace("\n", "; "), text)
    for line in text.splitlines():
        if len(parts := line.split(None, 1)) == 2:
            yield parts[0].upper(), parts[1]


def _words(text: str) -> list[str]:
    try:
        bracket = re.fullmatch(r'(?:--\S+\s+)*(\[\s*".*\])\s*', text)
        return [str(word) for word in json.loads(bracket[1])] if bracket else shlex.split(text)
    except ValueError:  # a quote that spans commands
        return text.split()
