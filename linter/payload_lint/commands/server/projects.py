"""Which component a file belongs to, and its findings with unsaved text in place."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from payload_lint.config.file import FILE_NAME, Config, nearest_config
from payload_lint.config.options import Options
from payload_lint.engine.result import Result
from payload_lint.engine.runner import lint
from payload_lint.errors import LintError
from payload_lint.read.files.bundles import bundle_directory, parent_of
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.image import is_pull_spec
from payload_lint.read.files.inputs import NoManifests, form_of
from payload_lint.read.files.tree import DISK, Tree, Unsaved
from payload_lint.read.yaml.decoded_files import DecodedFiles


class Project(NamedTuple):
    """What a bare run in `root` gives: a result, an error, or neither if nothing ships there.

    `stamp` changes when a file that bears on it does.
    """

    root: str
    result: Result | None = None
    error: str = ""
    watched: tuple[str, ...] = ()
    stamp: object = None

    @property
    def is_stale(self) -> bool:
        return _stamp(self.watched) != self.stamp


def root_of(path: str, folders: list[str]) -> str:
    """Where a bare run would be made for a file: in its payload, by its config, among its operator's bundles, or at the
    top of its repository.
    """
    directory = os.path.dirname(path)
    if form_of(DISK, directory) == "payload":
        return directory
    if config := nearest_config(directory, DISK):
        return os.path.dirname(config)
    package = parent_of(bundle_directory(directory))
    if os.path.isfile(os.path.join(package, "ci.yaml")):  # a catalog's repository has hundreds of other operators
        return package
    around = max((folder for folder in folders if path.startswith(os.path.join(folder, ""))), key=len, default=None)
    return repository_root(directory) or around or (os.path.dirname(directory) if _is_usual(directory) else directory)


def _is_usual(directory: str) -> bool:
    return os.path.basename(directory) in ("manifests", "install")


def settings(tree: Tree, decoded_files: DecodedFiles) -> Config:
    """The settings of a bare run, less any release image, which is not to be fetched on every keystroke."""
    config = Config(Options(), tree, decoded_files)
    if any(map(is_pull_spec, config.options.previous or ())):
        config.options = config.options._replace(previous=None)
    if is_pull_spec(config.options.payload or ""):
        config.options = config.options._replace(payload=None)
    return config


def examine(root: str, unsaved: Mapping[str, bytes], decoded_files: DecodedFiles, before: Project | None) -> Project:
    """Lint a root. The process moves there, as the settings' paths are relative."""
    watched = before.watched if before else (root, os.path.join(root, FILE_NAME))
    stamp, tree = _stamp(watched), Unsaved(DISK, unsaved)
    config = None
    try:
        os.chdir(root)
        config = settings(tree, decoded_files)
        result = lint(config, tree)
    except NoManifests:
        return Project(root, watched=watched, stamp=stamp)
    except (LintError, OSError) as error:
        named = [os.path.join(root, path) for path in _named_files(config.options)] if config else []
        now_watched = tuple(dict.fromkeys([*watched, *named]))
        return Project(
            root, error=str(error), watched=now_watched, stamp=stamp if now_watched == watched else _stamp(now_watched)
        )
    # A stamp from before the run also shows what was changed during it.
    now_watched = tuple(dict.fromkeys(os.path.normpath(os.path.join(root, path)) for path in _bearing(config, result)))
    return Project(root, result, "", now_watched, stamp if now_watched == watched else _stamp(now_watched))


def _bearing(config: Config, result: Result) -> Iterator[str]:
    options, inputs = config.options, result.target.inputs
    yield from (".", config.source.file.path, inputs.dockerfile, ".ci-operator.yaml")
    yield from (".git/HEAD", ".git/FETCH_HEAD", ".git/packed-refs", ".git/refs/heads")
    yield from _named_files(options)
    yield from (
        os.path.join(spec.base, spec.pattern)
        for spec in (*config.paths, *(config.operands or ()), *(config.bundles or ()))
    )
    yield from inputs.operand_places
    yield from (path for file in inputs.all_files for path in (file.path, os.path.dirname(file.path)))


def _named_files(options: Options) -> Iterator[str]:
    return filter(None, (options.baseline, options.overrides, options.install_config, options.index_file))


def _stamp(paths: tuple[str, ...]) -> object:
    def of(path: str) -> object:
        try:
            status = os.stat(path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino

    return list(map(of, paths))
