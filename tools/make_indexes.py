"""Generate the shipped release indexes: `python -m tools.make_indexes IMAGES`.

IMAGES is a directory with one image root for each release, named X.Y.
"""

import sys
from pathlib import Path

from payload_lint.cli import run
from payload_lint.release.facts import known_releases
from payload_lint.release.index import INDEXES


def main(images: Path) -> int:
    for release in known_releases():
        if (images / release).is_dir():
            target = Path(INDEXES, f"{release}.json.gz")
            target.unlink(missing_ok=True)  # or the old index would have a say in who owns each file
            if code := run(["index", str(images / release), "--output", str(target)]):
                return code
            print(f"{release}: {target.stat().st_size // 1024} KB")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
