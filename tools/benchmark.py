"""Measure whole processes against other linters: `python -m tools.benchmark CORPUS`.

CORPUS has payloads/4.20 and repos/operator-marketplace/manifests. payload-lint, conftest and yamllint must be on PATH.
The two commands of a pair run alternately, so that both meet the same load. A figure is the median ratio.
"""

import compileall
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import payload_lint
import payload_lint_rules

POLICY = 'package main\ndeny contains "empty" if count(input) == 0\n'


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_once(command: list[str], directory: Path) -> Cost:
    """Memory is the peak resident size of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} ended with code {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))


def compare(ours: list[str], theirs: list[str], pairs: int, directory: Path) -> tuple[Cost, Cost, Cost]:
    """The median cost of each, and the median ratio. A first pair warms the file cache and is not counted."""
    runs = [(run_once(ours, directory), run_once(theirs, directory)) for _ in range(pairs + 1)][1:]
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


def main(corpus: Path) -> int:
    if absent := [tool for tool in ("payload-lint", "conftest", "yamllint") if not shutil.which(tool)]:
        sys.exit(f"not on PATH: {', '.join(absent)}")
    for package in (payload_lint, payload_lint_rules):  # as pip does on install, and did for yamllint
        compileall.compile_dir(package.__path__[0], quiet=1)
    payload, component = str(corpus / "payloads/4.20"), str(corpus / "repos/operator-marketplace/manifests")
    with tempfile.TemporaryDirectory() as scratch:
        here = Path(scratch)
        (here / "policy.rego").write_text(POLICY)
        clone_payload(Path(payload), here / "tenfold", 10)
        ours = ["payload-lint", payload]
        whole, conftest, to_conftest = compare(
            ours, ["conftest", "test", "--combine", "-p", "policy.rego", payload], 11, here
        )
        small, yamllint, to_yamllint = compare(
            ["payload-lint", component], ["yamllint", "-d", "relaxed", component], 31, here
        )
        large, single, growth = compare(["payload-lint", "tenfold"], ours, 3, here)
    figures = [
        (
            "4.20 payload, time against conftest",
            to_conftest.seconds,
            0.6,
            f"{whole.seconds:.2f} s, {conftest.seconds:.2f} s",
        ),
        ("4.20 payload, peak MB", whole.megabytes, 200, f"conftest: {conftest.megabytes:.0f} MB"),
        (
            "one operator, time against yamllint",
            to_yamllint.seconds,
            1,
            f"{small.seconds:.2f} s, {yamllint.seconds:.2f} s",
        ),
        ("tenfold payload, time", growth.seconds, 12, f"{large.seconds:.1f} s, {single.seconds:.2f} s"),
        ("tenfold payload, memory", growth.megabytes, 12, f"{large.megabytes:.0f} MB, {single.megabytes:.0f} MB"),
    ]
    for name, figure, limit, detail in figures:
        print(f"{name:<38}{figure:>7.2f}  at most {limit:<5}{'ok' if figure <= limit else 'MISSED':<8}({detail})")
    return int(any(figure > limit for _, figure, limit, _ in figures))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
