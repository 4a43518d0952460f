"""Which upstream files have changed since the facts that come from them were recorded."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from payload_lint.read.yaml.decode import decode
from tools.drift.checkout import Checkout

SOURCES = Path(__file__).with_name("sources.yaml")
RECORDED = Path(__file__).with_name("recorded.json")


def sources(section: str) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = decode(SOURCES.read_bytes()).documents[0].value[section]
    return entries


def _watched_in(repository: str) -> list[dict[str, Any]]:
    return [entry for entry in sources("watched") if entry["repository"] == repository]


def record(checkouts: Mapping[str, Checkout]) -> None:
    """Write down the state of the watched files. Their ids can be compared even in a shallow clone."""
    content = {}
    for repository, checkout in checkouts.items():
        paths = [path for entry in _watched_in(repository) for path in entry["paths"]]
        content[repository] = {"commit": checkout.commit, "files": checkout.blobs(paths)}
    RECORDED.write_text(json.dumps(content, indent=1) + "\n")


def recorded_commit(repository: str) -> str:
    return str(json.loads(RECORDED.read_text())[repository]["commit"])


def changed_files(repository: str, checkout: Checkout) -> list[str]:
    """Each file that is new, changed or gone, with the facts that come from it."""
    recorded: dict[str, str] = json.loads(RECORDED.read_text())[repository]["files"]
    lines = []
    for entry in _watched_in(repository):
        for top in entry["paths"]:
            old = {path: blob for path, blob in recorded.items() if Path(path).is_relative_to(top)}
            new = checkout.blobs([top])
            changes = {path: _change(old.get(path), new.get(path)) for path in sorted(old | new) or [top]}
            facts = ", ".join(entry["facts"])
            lines += [f"{path} {change}; check {facts}" for path, change in changes.items() if change]
    return lines


def _change(old_blob: str | None, new_blob: str | None) -> str:
    if new_blob is None:
        return "is gone"
    if old_blob is None:
        return "is new"
    return "has changed" if old_blob != new_blob else ""
