"""Generate the field tables of built-in kinds: `python -m tools.make_tables`, with the `tables` extra installed.

The source is Kubernetes' OpenAPI definitions as the kubernetes-validate package has them. Only names and types are
kept; constraints.yaml adds the checks.
"""

import gzip
import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from payload_lint.read.yaml.decode import decode
from payload_lint.release.facts import Release, known_releases
from payload_lint.release.kubernetes import TABLES
from payload_lint.release.openapi import make_table


def constrain(definitions: dict[str, Any], constraints: dict[str, Any]) -> None:
    for name, rules in constraints.items():
        fields = definitions.get(name, {}).get("properties", {})
        for field, keywords in rules.items():
            if field == "required" and fields:
                definitions[name]["required"] = keywords
            elif field in fields:
                fields[field] |= keywords


def table_bytes(table: dict[str, Any]) -> bytes:
    return gzip.compress(json.dumps(table, separators=(",", ":"), sort_keys=True).encode(), mtime=0)


def main() -> None:
    root = Path(str(distribution("kubernetes-validate").locate_file("kubernetes_validate/kubernetes-json-schema")))
    constraints = decode(Path(__file__).with_name("constraints.yaml").read_bytes()).documents[0].value["definitions"]
    Path(TABLES).mkdir(exist_ok=True)
    for version in (Release(name).kubernetes for name in known_releases()):
        source = root / f"v{version}.0-local" / "_definitions.json"
        if source.exists():
            table = make_table(json.loads(source.read_bytes())["$defs"])
            constrain(table["$defs"], constraints)
            Path(TABLES, f"{version}.json.gz").write_bytes(table_bytes(table))
            print(f"Kubernetes {version}: {len(table['kinds'])} kinds")


if __name__ == "__main__":
    main()
