"""Show which conditions in the model and the rules no test depends on: `make mutants`.

Each mutant is one change by one of cosmic-ray's operators, or by one of our own that drops an operand of an `and` or an
`or`. It is tried in a copy of the project, against the tests that run the changed lines.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

import coverage
import parso
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator

MUTATED = ("linter/payload_lint/model", "rules/payload_lint_rules")
COPIED = ("linter", "rules", "tests", "testdata", "tools", "docs")
MOST_TESTS = 120  # for one mutant, so a few that some far-off test would kill count as survivors
MOST_SECONDS = 180
CORE_OPERATORS = (
    "AddNot", "ReplaceAndWithOr", "ReplaceOrWithAnd", "ReplaceUnaryOperator_Delete_Not", "ReplaceContinueWithBreak",
    *(f"ReplaceComparisonOperator_{pair}" for pair in ("Eq_NotEq", "NotEq_Eq", "Lt_LtE", "LtE_Lt", "Gt_GtE", "GtE_Gt")),
)  # fmt: skip
Span = tuple[tuple[int, int], tuple[int, int]]


class DropOperand:
    """A cosmic-ray operator that takes one operand out of an `and` or an `or`."""

    def mutation_positions(self, node: Any) -> Iterator[Span]:
        if node.type in ("and_test", "or_test"):
            for operand in node.children[::2]:
                yield operand.start_pos, operand.end_pos

    def mutate(self, node: Any, index: int) -> Any:
        prefix = node.get_first_leaf().prefix
        start = max(2 * index - 1, 0)  # with the keyword before it, or for the first, the one after it
        del node.children[start : start + 2]
        node.get_first_leaf().prefix = prefix
        return node


OPERATORS: dict[str, Any] = {name: get_operator(f"core/{name}")() for name in CORE_OPERATORS}
OPERATORS["DropOperand"] = DropOperand()


class Mutant(NamedTuple):
    path: str
    line: int
    operator: str
    occurrence: int


def all_mutants(root: Path) -> Iterator[Mutant]:
    for path in sorted(path for directory in MUTATED for path in (root / directory).rglob("*.py")):
        nodes = list(ast_nodes(parso.parse(path.read_text())))
        for name, operator in OPERATORS.items():
            spans = (span for node in nodes for span in operator.mutation_positions(node))
            for occurrence, ((line, _), _) in enumerate(spans):
                yield Mutant(str(path.relative_to(root)), line, name, occurrence)


def copy_project(root: Path, target: Path) -> Path:
    for name in COPIED:
        shutil.copytree(root / name, target / name, symlinks=True)
    shutil.copy(root / "pyproject.toml", target)
    return target


def run_tests(copy: Path, *arguments: str, timeout: int | None = None) -> bool:
    environment = os.environ | {"PYTHONPATH": f"{copy}/linter{os.pathsep}{copy}/rules", "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", *arguments]
    try:
        done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        return False
    if done.returncode > 1 and "payload_lint" not in done.stdout + done.stderr:
        sys.exit(f"pytest did not run:\n{done.stdout}{done.stderr}")
    return done.returncode == 0


def tests_by_line(copy: Path) -> dict[str, dict[int, list[str]]]:
    """For each file and line, the tests that run it. A line that runs on import has an empty name among them."""
    measured = [f"--cov={directory}" for directory in MUTATED]
    suites = ("tests/rules", "tests/model", "tests/loader", "tests/commands", "tests/engine", "tests/release")
    if not run_tests(copy, "-n", "auto", *measured, "--cov-context=test", "--cov-report=", *suites):
        sys.exit("The tests fail with no mutant.")
    data = coverage.CoverageData(str(copy / ".coverage"))
    data.read()
    return {os.path.relpath(path, copy): data.contexts_by_lineno(path) for path in data.measured_files()}


def tests_for(mutant: Mutant, by_line: dict[int, list[str]], weights: Counter[str]) -> list[str]:
    """The tests that run a mutant's line: first those named for its file, then those that run most of that file."""
    contexts = by_line.get(mutant.line) or [context for of_line in by_line.values() for context in of_line]
    names = {context.rpartition("|")[0] for context in contexts} - {""}
    own = f"test_{Path(mutant.path).name}"
    return sorted(names, key=lambda name: (own not in name, -weights[name], name))[:MOST_TESTS]


def survives(mutant: Mutant, by_line: dict[int, list[str]], copy: Path) -> str | None:
    """The changed lines, if no test fails with them."""
    path = copy / mutant.path
    original = path.read_text()
    changed = mutate_code(original, OPERATORS[mutant.operator], mutant.occurrence)
    weights: Counter[str] = Counter()
    for contexts in by_line.values():
        weights.update({context.rpartition("|")[0]: 10_000 // len(contexts) for context in contexts})
    tests = tests_for(mutant, by_line, weights)
    path.write_text(changed)
    try:
        if tests and not run_tests(copy, *tests, timeout=MOST_SECONDS):
            return None
    finally:
        path.write_text(original)
    lines = unified_diff(original.splitlines(), changed.splitlines(), n=0, lineterm="")
    return "\n".join(re.sub(r"^(.) *", r"  \1 ", line) for line in list(lines)[3:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300, help="how many mutants to draw")
    parser.add_argument("--only", default="", metavar="REGEX", help="draw from those whose `PATH OPERATOR` matches")
    parser.add_argument("--root", type=Path, default=Path(__file__).parent.parent, help="another checkout")
    arguments = parser.parse_args()
    pool = [one for one in all_mutants(arguments.root) if re.search(arguments.only, f"{one.path} {one.operator}")]
    mutants = sorted(random.Random(arguments.seed).sample(pool, min(arguments.count, len(pool))))
    workers = os.cpu_count() or 1
    tried: Counter[str] = Counter(mutant.operator for mutant in mutants)
    killed: Counter[str] = Counter()

    with tempfile.TemporaryDirectory() as scratch:
        copies = [copy_project(arguments.root, Path(scratch, str(number))) for number in range(workers)]
        lines = tests_by_line(copies[0])
        idle: SimpleQueue[Path] = SimpleQueue()
        for copy in copies:
            idle.put(copy)

        def attempt(mutant: Mutant) -> str | None:
            copy = idle.get()
            try:
                return survives(mutant, lines.get(mutant.path, {}), copy)
            finally:
                idle.put(copy)

        with ThreadPoolExecutor(workers) as executor:
            for mutant, change in zip(mutants, executor.map(attempt, mutants), strict=True):
                if change is None:
                    killed[mutant.operator] += 1
                else:
                    print(f"{mutant.path}:{mutant.line}\n{change}", flush=True)
    print(f"Killed: {killed.total()} of {len(mutants)}, drawn from {len(pool)}.")
    print(f"Of those that drop an operand: {killed['DropOperand']} of {tried['DropOperand']}.")


if __name__ == "__main__":
    main()
