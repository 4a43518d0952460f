"""The repository of the component `lamp`, the release around it, and the edits that a pull request makes there."""

import json
import os
from pathlib import Path

from helpers import (
    IMAGE,
    cli,
    cluster_operator,
    coded,
    commit_all,
    crd,
    image_references,
    namespace,
    write,
    write_payload,
)
from samples import working

DOCKERFILE = (
    "FROM base\nCOPY manifests /manifests\nCOPY vendor/crd.yaml /manifests/\nLABEL io.openshift.release.operator=true\n"
)
INDEX = ("--index", "index.json")
SINCE = (*INDEX, "--since", "HEAD")
MOVED = "moved:\n- {kind: CustomResourceDefinition, name: lamps.lamp.example.com, to: api}\n"


def lamp_repository(own=(), others=(), prefix="0000_50_lamp_"):
    """Commits an operator with a vendored CRD and `own` manifests. Writes its release to p/, and that to an index."""
    _, *operator, _ = working()
    built = json.dumps(operator).replace("4.20.0", "0.0.1-snapshot")
    files = {"0_namespace.yaml": namespace(), "1_operator.yaml": json.loads(built), "9_status.yaml": cluster_operator()}
    files |= {f"2_own_{number}.yaml": manifest for number, manifest in enumerate(own)}
    start = "" if prefix == "0000_50_lamp_" else prefix
    write("manifests", {start + name: content for name, content in files.items()})
    write(".", {"manifests/image-references": image_references(), f"vendor/{start}0_crd.yaml": crd()})
    write(".", {"Dockerfile": DOCKERFILE.replace("crd.yaml", f"{start}0_crd.yaml"), ".gitignore": "p\nindex.json\n"})
    commit_all()

    shipped = {prefix + name: content for name, content in (files | {"0_crd.yaml": crd()}).items()}
    shipped |= {f"0000_60_shade_{number}.yaml": manifest for number, manifest in enumerate(others)}
    references = image_references("4.20.0")
    references["spec"]["tags"].append({"name": "shade", "from": {"kind": "DockerImage", "name": f"{IMAGE}-shade"}})
    assert cli("index", write_payload("p", shipped | {"image-references": references}), "-o", "index.json").code == 0


def replace_in(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def drop_crd():
    """Takes out its COPY line."""
    lines = Path("Dockerfile").read_text().splitlines(keepends=True)
    Path("Dockerfile").write_text("".join(line for line in lines if "vendor" not in line))


def delete_crd():
    (name,) = os.listdir("vendor")
    os.remove(f"vendor/{name}")


def serious(*flags):
    """The errors and warnings, less those about the update and the rights of the operator."""
    return [line for line in coded(*flags, "--ignore", "update,missing-rights") if not line.startswith("note")]
