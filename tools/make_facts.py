"""Write the release data's YAML files as one JSON file, which is what the linter reads: `make facts`."""

import json
from pathlib import Path

from payload_lint.read.yaml.decode import decode
from payload_lint.release.facts import DATA, FACTS


def text() -> str:
    topics = {}
    for path in sorted(Path(DATA).glob("*.yaml")):
        documents, problems = decode(path.read_bytes())
        if problems:
            raise SystemExit(f"{path}:{problems[0].line}: {problems[0].message}")
        topics[path.stem] = documents[0].value
    return json.dumps(topics, separators=(",", ":")) + "\n"


if __name__ == "__main__":
    Path(FACTS).write_text(text(), encoding="utf-8")
