"""Print the repairs and the counts behind docs/accuracy.md: `python -m tools.accuracy CORPUS`."""

import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.fixes.fixer import fix
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.runner import lint
from payload_lint.engine.running.registry import all_rules
from payload_lint.read.files.tree import DISK
from payload_lint.release.facts import known_releases


def on_target(findings: list[Diagnostic], case: dict[str, Any]) -> int:
    """How many findings are by one of an incident's rules, and about its object or else its file."""
    wanted = {(o["kind"], o["name"]) for o in (case["object"], case["related"]) if o}

    def hits(diagnostic: Diagnostic) -> bool:
        if wanted and diagnostic.location.identity:
            return any(
                p.identity and (p.identity.kind, p.identity.name) in wanted
                for p in (diagnostic.location, *diagnostic.related)
            )
        return case["file"] in (None, Path(diagnostic.location.file.path).name)

    return sum(diagnostic.rule.name in case["rules"] and hits(diagnostic) for diagnostic in findings)


def judge(incident: Path, case: dict[str, Any]) -> tuple[bool, bool]:
    """Whether the incident is found and the real fix lessens that; and whether our fixes leave nothing of it."""

    def config(directory: Path) -> Config:
        options = Options((str(directory),), release=case["release"], component=case["component"], select=("all",))
        if (incident / "previous").exists():
            options = options._replace(previous=(str(incident / "previous"),))
        if (incident / "payload").exists():
            options = options._replace(payload=str(incident / "payload"))
        return Config(options)

    with tempfile.TemporaryDirectory() as scratch:
        before = config(Path(shutil.copytree(incident / "before", Path(scratch, "before"))))
        result = lint(before)
        count = on_target(result.findings, case)
        repaired = count > 0 and not on_target(fix(before, DISK, result, unsafe=True).result.findings, case)
    return on_target(lint(config(incident / "after")).findings, case) < count, repaired


def main(corpus: Path) -> None:
    tally: Counter[tuple[str, str]] = Counter()
    for path in sorted(corpus.glob("incidents/*/case.json")):
        case = json.loads(path.read_text())
        is_found, repaired = judge(path.parent, case)
        for row in (all_rules()[case["rules"][0]].family, "**all**"):
            tally.update({(row, "incidents"): 1, (row, "found"): int(is_found), (row, "repaired"): int(repaired)})
    print("| Family | Incidents | Found | Repaired |\n|---|---|---|---|")
    for row in [*dict.fromkeys(rule.family for rule in all_rules().values()), "**all**"]:
        if tally[row, "incidents"]:
            print(f"| {row} | {tally[row, 'incidents']} | {tally[row, 'found']} | {tally[row, 'repaired']} |")

    print("\n| Payload | Errors | Warnings | Errors, `--previous` | Warnings, `--previous` |\n|---|---|---|---|---|")
    previous = None
    for release in known_releases():
        directory, cells = str(corpus / "payloads" / release), []
        for before in dict.fromkeys((None, previous)):
            levels = Counter(
                diagnostic.severity for diagnostic in lint(Config(Options((directory,), previous=before))).findings
            )
            cells += [str(levels["error"]), str(levels["warning"])]
        print(f"| {release} | {' | '.join([*cells, '', ''][:4])} |")
        previous = (directory,)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
