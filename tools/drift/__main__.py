"""List the release facts that disagree with upstream, and the files behind the other facts that have changed.

Each checkout is DIRECTORY or DIRECTORY@REF. The exit code is 1 if anything is listed, and 2 for a bad checkout.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence

from payload_lint.errors import LintError
from payload_lint.release.facts import Release, known_releases
from payload_lint.report.common import printable
from tools.drift.checkout import Checkout
from tools.drift.comparisons import COMPARISONS, disagreements
from tools.drift.sources import changed_files, record, recorded_commit, sources

REPOSITORIES = ("api", "cvo", "library-go", "hypershift")


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.drift", description=__doc__)
    for repository in REPOSITORIES:
        parser.add_argument(f"--{repository}", dest=repository, required=True, metavar="CHECKOUT")
    parser.add_argument("--release", choices=known_releases(), default=known_releases()[-1])
    parser.add_argument("--record", action="store_true", help="note that the facts now agree with the watched files")
    options = parser.parse_args(arguments)
    try:
        checkouts = {repository: Checkout(getattr(options, repository)) for repository in REPOSITORIES}
    except LintError as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    if options.record:
        record(checkouts)

    differing = _differing_facts(Release(options.release), checkouts)
    changed = _changed_sources(checkouts)
    by_hand = [f"{entry['look_at']}: {', '.join(entry['facts'])}" for entry in sources("elsewhere")]
    _print_section(f"Facts about {options.release} that disagree with upstream", differing)
    _print_section("Upstream files that have changed since their facts were recorded", changed)
    _print_section("Not checked here, as they come from other sources", by_hand)
    return 1 if differing or changed else 0


def _differing_facts(release: Release, checkouts: Mapping[str, Checkout]) -> list[str]:
    lines = []
    for comparison in COMPARISONS:
        for difference in disagreements(comparison, release, checkouts[comparison.repository]):
            lines.append(f"{comparison.fact} ({comparison.repository}): {difference}")
    return lines


def _changed_sources(checkouts: Mapping[str, Checkout]) -> list[str]:
    lines = []
    for repository, checkout in checkouts.items():
        files = changed_files(repository, checkout)
        if files:
            lines.append(
                f"{repository}, where `git diff {recorded_commit(repository)[:12]} {checkout.commit[:12]}` shows how:"
            )
            lines += [f"  {line}" for line in files]
    return lines


def _print_section(title: str, lines: list[str]) -> None:
    print(f"{title}:")
    for line in lines or ["none"]:
        print(f"  {printable(line)}")
    print()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
