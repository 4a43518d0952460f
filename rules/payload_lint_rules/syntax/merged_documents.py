"""Recognises two objects that were read as one, because no separator stands between them."""

from payload_lint import Manifest


def runs_together(manifest: Manifest) -> bool:
    return ("kind",) in manifest.repeated and ("metadata",) in manifest.repeated
