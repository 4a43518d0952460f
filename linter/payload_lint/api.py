"""The stable API: `lint()`, and what a rule is written with. docs/api.md describes it."""

import os
from collections.abc import Iterable, Mapping

from payload_lint.config.file import Config
from payload_lint.config.options import FAIL_ON, Options, comma_separated
from payload_lint.engine import runner
from payload_lint.engine.rule import Code, rule
from payload_lint.errors import LintError
from payload_lint.loader.target import open_tree
from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.finding import AddDocument, Finding, Fix, Move, Quote, Related, Remove, SetValue
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.answers import NO, UNKNOWN, YES
from payload_lint.model.manifest.evidence import evidence_from
from payload_lint.model.manifest.field import Field, Identity, Position
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, WEBHOOKS, WORKLOADS, Manifest
from payload_lint.model.needs.needs import Need
from payload_lint.model.payload import Payload
from payload_lint.read.files.image import RegistryAccess
from payload_lint.read.files.tree import DISK, Unsaved
from payload_lint.release.facts import Release
from payload_lint.report.records import Report, as_report
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import did_you_mean, listed, near_miss, quoted
from payload_lint.version import __version__

__all__ = [
    "BINDINGS",
    "CRD",
    "NO",
    "ROLES",
    "UNKNOWN",
    "WEBHOOKS",
    "WORKLOADS",
    "YES",
    "AddDocument",
    "Cluster",
    "Code",
    "Condition",
    "Field",
    "Finding",
    "Fix",
    "Identity",
    "LintError",
    "Manifest",
    "Move",
    "Need",
    "Payload",
    "Position",
    "Quote",
    "Related",
    "Release",
    "Remove",
    "Report",
    "SetValue",
    "__version__",
    "did_you_mean",
    "evidence_from",
    "grouped",
    "keys",
    "lint",
    "listed",
    "near_miss",
    "quoted",
    "rule",
]

Path = str | os.PathLike[str]


def lint(
    paths: Path | Iterable[Path] = (),
    *,
    release: str | None = None,
    overlay: Mapping[os.PathLike[str], str | bytes] | Mapping[str, str | bytes] | None = None,
    config: Path | None = None,
    component: str | None = None,
    payload: Path | None = None,
    index: Path | None = None,
    previous: Path | Iterable[Path] | None = None,
    overrides: Path | None = None,
    install_config: Path | None = None,
    baseline: Path | None = None,
    only_component: str | Iterable[str] | None = None,
    select: str | Iterable[str] | None = None,
    ignore: str | Iterable[str] = (),
    fail_on: str | None = None,
    since: Path | None = None,
    cluster: Path | None = None,
    registry_config: Path | None = None,
    insecure: bool = False,
    operands: Path | Iterable[Path] = (),
    idms_file: Path | None = None,
    icsp_file: Path | None = None,
) -> Report:
    """Do what `payload-lint check` does with the flags of these names, and print and write nothing.

    `overlay` maps paths to unsaved text, which is read in place of the file, or as a new one. Raises LintError
    wherever the command would end with exit code 2: for bad input, and if a rule crashes.
    """
    if fail_on not in (None, *FAIL_ON):
        raise LintError(f'fail_on: "{fail_on}" is not {listed(FAIL_ON, "or")}')
    if not isinstance(release, str | None):
        raise LintError(f'release: {release!r} is not a string; as a number, "4.20" cannot be told from "4.2"')
    options = Options(
        paths=_paths(paths),
        operands=_paths(operands),
        config=_text(config),
        release=release,
        component=component,
        payload=_text(payload),
        index_file=_text(index),
        previous=None if previous is None else _paths(previous),
        overrides=_text(overrides),
        install_config=_text(install_config),
        baseline=_text(baseline),
        only_component=_names(only_component or ()),
        select=None if select is None else _names(select),
        ignore=_names(ignore),
        fail_on=fail_on,
        since=_text(since),
        cluster=_text(cluster),
        registry=RegistryAccess(_text(registry_config), insecure, _text(idms_file), _text(icsp_file)),
    )
    unsaved = {os.fspath(path): _bytes(text) for path, text in (overlay or {}).items()}
    tree = Unsaved(DISK, unsaved) if unsaved else DISK
    settings = Config(options, tree)
    result = runner.lint(settings, open_tree(settings, tree))
    if result.crashes:
        raise LintError("; ".join(f'the rule "{name}" crashed: {error}' for name, error in result.crashes.items()))
    return as_report(result)


def _paths(paths: Path | Iterable[Path]) -> tuple[str, ...]:
    if isinstance(paths, str | os.PathLike):
        return (os.fspath(paths),)
    return tuple(os.fspath(path) for path in paths)


def _text(path: Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def _bytes(text: str | bytes) -> bytes:
    return text.encode(errors="surrogatepass") if isinstance(text, str) else text


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    return comma_separated(names) if isinstance(names, str) else tuple(names)
