"""Lint public repositories with two versions of payload-lint, and print the findings that came and went, as Markdown.

A version is a git ref of this project, or the path of a payload-lint program. The exit code is 1 if a repository could
not be compared, and 2 for bad arguments. Findings that differ are no failure.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from payload_lint.errors import LintError
from payload_lint.report.common import printable
from tools.ecosystem.comparison import Comparison, compare, render
from tools.ecosystem.projects import LISTED, Project, check_out, read_projects
from tools.ecosystem.versions import lint, program_of


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.ecosystem", description=__doc__)
    parser.add_argument("--old", required=True, metavar="VERSION")
    installed = str(Path(sys.executable).with_name("payload-lint"))
    parser.add_argument("--new", default=installed, metavar="VERSION", help="by default, the work tree")
    parser.add_argument("--projects", type=Path, default=LISTED, metavar="FILE", help="another list of repositories")
    parser.add_argument("--mirrors", type=Path, metavar="DIR", help="fetch from DIR/OWNER/NAME, where that exists")
    parser.add_argument("--cache", type=Path, default=Path(".tools/ecosystem"), metavar="DIR")
    parser.add_argument("--select", metavar="RULES", help="passed on to both versions")
    options = parser.parse_args(arguments)
    try:
        projects = read_projects(options.projects)
        old, new = (program_of(version, options.cache / "versions") for version in (options.old, options.new))
    except LintError as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    flags = ["--select", options.select] if options.select else []

    def compare_on(project: Project) -> Comparison:
        try:
            directory = check_out(project, options.cache / "projects", options.mirrors)
        except LintError as error:
            return Comparison(project, [], [], [str(error)])
        return compare(project, lint(old, directory, flags), lint(new, directory, flags))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        comparisons = list(pool.map(compare_on, projects))
    print(render(comparisons), end="")
    return 1 if any(comparison.failures for comparison in comparisons) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
