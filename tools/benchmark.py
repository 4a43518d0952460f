"""Measure whole processes against other linters: `python -m tools.benchmark PAYLOAD COMPONENT REPOSITORY`.

PAYLOAD is any extracted payload, COMPONENT any operator's directory of manifests, and REPOSITORY any operator's
checkout with manifests/ and assets/. payload-lint, conftest and yamllint must be on PATH. The two commands of a pair
run alternately, so that both meet the same load. A figure is the median ratio.
"""

import asyncio
import compileall
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

import payload_lint
import payload_lint_rules

POLICY = 'package main\ndeny contains "empty" if count(input) == 0\n'


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_once(command: list[str], directory: Path, warm: bool) -> Cost:
    """Memory is the peak resident size of the largest process. Unless it is `warm`, the run has an empty cache."""
    cache = directory / "cache" if warm else tempfile.mkdtemp(dir=directory)
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=directory, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if not warm:
        shutil.rmtree(cache)  # or it would be written to disk during some later run
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} ended with code {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))


def compare(
    ours: list[str], theirs: list[str], pairs: int, directory: Path, warm: bool = False, edited: Path | None = None
) -> tuple[Cost, Cost, Cost]:
    """The median cost of each, and the median ratio. A first pair warms the file cache and is not counted."""
    runs = []
    for _ in range(pairs + 1):
        if edited:
            edited.write_bytes(edited.read_bytes() + b"# edited\n")
        runs.append((run_once(ours, directory, warm), run_once(theirs, directory, warm)))
    del runs[0]
    ratios = [Cost(a.seconds / b.seconds, a.megabytes / b.megabytes) for a, b in runs]
    first, second, ratio = (
        Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in (*zip(*runs, strict=True), ratios)
    )
    return first, second, ratio


def clone_payload(source: Path, target: Path, copies: int) -> None:
    """Every component again under new names, with its own namespaces, API groups and cluster-scoped objects."""
    shutil.copytree(source, target)
    texts = {path.name: path.read_text(encoding="utf-8") for path in source.glob("0000_*")}
    crds = [text for text in texts.values() if "\nkind: CustomResourceDefinition\n" in text]
    groups = {group for text in crds for group in re.findall(r"(?m)^  group: (\S+)$", text)}
    group = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, sorted(groups, key=len, reverse=True)))})(?![\w.-])")
    for copy in range(1, copies):
        for name, text in texts.items():
            documents = (_renamed(document, f"c{copy}", group) for document in re.split(r"(?m)^(?=---$)", text))
            target.joinpath(re.sub(r"^(0000_\d+_)", rf"\1c{copy}-", name)).write_text(
                "".join(documents), encoding="utf-8"
            )


def _renamed(document: str, tag: str, group: re.Pattern[str]) -> str:
    """The documents of an extracted payload have sorted keys and a fixed indent, so patterns suffice."""
    if not re.search(r"(?m)^(kind: (Namespace|CustomResourceDefinition)$|  namespace: openshift-)", document):
        document = re.sub(r"(?m)^(metadata:\n(?:(?!  name:) .*\n|\n)*  name: )", rf"\1{tag}-", document)
    key = "name" if "\nkind: Namespace\n" in document else "namespace"
    document = re.sub(rf"(?m)(^ *-? ?{key}: openshift)-", rf"\1-{tag}-", document)
    lines = document.splitlines(keepends=True)
    typed = "\nkind: ClusterOperator\n" in document
    return "".join(line if typed or "/" in line.partition(":")[0] else group.sub(rf"{tag}.\1", line) for line in lines)


def edit_and_cold_run(component: Path, directory: Path) -> tuple[float, float]:
    """The median seconds from an edit to its diagnostics in a running server, and those of a run of its own."""
    path = max(component.glob("*.yaml"), key=lambda path: "kind: Deployment" in path.read_text())
    uri, text, edits, runs = path.as_uri(), path.read_text(), [], []

    async def edit() -> None:
        client, answers = LanguageClient("benchmark", "1"), asyncio.Queue[int | None]()

        @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params: lsp.PublishDiagnosticsParams) -> None:
            if params.uri == uri:
                answers.put_nowait(params.version)

        await client.start_io("payload-lint", "server", cwd=directory)
        await client.initialize_async(
            lsp.InitializeParams(lsp.ClientCapabilities(), root_uri=component.parent.as_uri())
        )
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "yaml", 0, text)))
        await asyncio.wait_for(answers.get(), 60)
        for version in range(1, 22):
            runs.append(run_once(["payload-lint", str(component)], directory, warm=False).seconds)
            change = lsp.TextDocumentContentChangeWholeDocument(f"{text}# {version}\n")
            start = time.perf_counter()
            client.text_document_did_change(
                lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(version, uri), [change])
            )
            while await asyncio.wait_for(answers.get(), 60) != version:
                pass
            edits.append(time.perf_counter() - start)
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()  # type: ignore[no-untyped-call]

    asyncio.run(edit())
    return statistics.median(edits), statistics.median(runs)


def measure(payload: Path, component: Path, here: Path) -> Iterator[tuple[str, float, float, str]]:
    """Each figure's name, value and limit, and the medians behind it."""
    (here / "policy.rego").write_text(POLICY)
    ours, conftest = (
        ["payload-lint", str(payload)],
        ["conftest", "test", "--combine", "-p", "policy.rego", str(payload)],
    )
    for name, limit, warm in (("cold", 0.75, False), ("warm", 0.5, True)):
        own, other, ratio = compare(ours, conftest, 21, here, warm)
        yield f"payload, {name}, against conftest", ratio.seconds, limit, f"{own.seconds:.2f} s, {other.seconds:.2f} s"
        yield f"payload, {name}, peak MB", own.megabytes, 250, f"conftest: {other.megabytes:.0f} MB"

    copy = shutil.copytree(payload, here / "edited", copy_function=shutil.copyfile)
    own, other, ratio = compare(["payload-lint", "edited"], conftest, 11, here, True, min(copy.glob("0000_*.yaml")))
    yield "payload, warm with one file edited", ratio.seconds, math.inf, f"{own.seconds:.2f} s, {other.seconds:.2f} s"

    manifests = shutil.copytree(component, here / "operator/manifests")
    (here / "operator/.payload-lint.yaml").write_text("version: 1\npaths: [manifests]\n")
    gate = ["payload-lint", "--format", "github"]
    own, other, ratio = compare(gate, ["yamllint", "-d", "relaxed", "manifests"], 31, manifests.parent)
    yield (
        "operator with config and flag, against yamllint",
        ratio.seconds,
        2,
        f"{own.seconds:.2f} s, {other.seconds:.2f} s",
    )
    edit, cold = edit_and_cold_run(manifests, here)
    yield "an edit in the server, against a cold run", edit / cold, 0.33, f"{edit:.3f} s, {cold:.2f} s"

    clone_payload(payload, here / "tenfold", 10)
    large, single, growth = compare(["payload-lint", "tenfold"], ours, 3, here)
    yield "tenfold payload, time", growth.seconds, 12, f"{large.seconds:.1f} s, {single.seconds:.2f} s"
    yield "tenfold payload, memory", growth.megabytes, 12, f"{large.megabytes:.0f} MB, {single.megabytes:.0f} MB"


def measure_operands(repository: Path, here: Path) -> Iterator[tuple[str, float, float, str]]:
    for name in ("manifests", "assets"):
        shutil.copytree(repository / name, here / "repository" / name)
    yamllint = ["yamllint", "-d", "relaxed", "manifests", "assets"]
    own, other, ratio = compare(["payload-lint"], yamllint, 11, here / "repository")
    yield "operator with operands, against yamllint", ratio.seconds, 0.5, f"{own.seconds:.2f} s, {other.seconds:.2f} s"

    for what, small, large in (("files", (200, 5), (2000, 5)), ("branches", (1, 1000), (1, 10_000))):
        commands = [_lint_templates(here / f"{what}-{size}", *size) for size in (large, small)]
        big, little, growth = compare(commands[0], commands[1], 3, here)
        yield f"tenfold {what} of templates, time", growth.seconds, 12, f"{big.seconds:.1f} s, {little.seconds:.2f} s"


def _lint_templates(directory: Path, files: int, branches: int) -> list[str]:
    """Write some templates, and return the command that lints them."""
    directory.mkdir()
    branch = "{{- if .AN }}\n  aN: {{ .AN }}\n{{- else }}\n  bN: none\n{{- end }}\n"
    data = "".join(branch.replace("N", str(number)) for number in range(branches))
    for number in range(files):
        head = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c{number}, namespace: default}}\ndata:\n"
        (directory / f"{number}.yaml").write_text(head + data)
    return ["payload-lint", "--operands", str(directory)]


def main(payload: Path, component: Path, repository: Path) -> int:
    if absent := [tool for tool in ("payload-lint", "conftest", "yamllint") if not shutil.which(tool)]:
        sys.exit(f"not on PATH: {', '.join(absent)}")
    for package in (payload_lint, payload_lint_rules):  # as pip does on install, and did for yamllint
        compileall.compile_dir(package.__path__[0], quiet=1)
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        figures = chain(measure(payload, component, Path(scratch)), measure_operands(repository, Path(scratch)))
        for name, figure, limit, detail in figures:
            missed |= figure > limit
            verdict = "ok" if figure <= limit else "MISSED"
            bound = f"at most {limit:<5}{verdict}" if math.isfinite(limit) else ""
            print(f"{name:<50}{figure:>7.2f}  {bound:<21}({detail})", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*(Path(name).resolve() for name in sys.argv[1:])) if len(sys.argv) == 4 else __doc__)
