"""Remembers what files decode to, as most of them are the same in another release or after an edit."""

from payload_lint.read.yaml.documents import Decoded, Dialect

_RUNS_KEPT = 16


class DecodedFiles:
    """Kept in memory only. A process that lints again and again calls `end_run`, which forgets what is unused."""

    def __init__(self) -> None:
        self._run = 0
        self._entries: dict[tuple[bytes, Dialect], tuple[Decoded, int]] = {}  # each with the run that last used it

    def get(self, data: bytes, dialect: Dialect) -> Decoded | None:
        if (data, dialect) not in self._entries:
            return None
        decoded, _ = self._entries[data, dialect]
        self.put(data, dialect, decoded)
        return decoded

    def put(self, data: bytes, dialect: Dialect, decoded: Decoded) -> None:
        self._entries[data, dialect] = decoded, self._run

    def end_run(self) -> None:
        self._run += 1
        self._entries = {key: entry for key, entry in self._entries.items() if self._run - entry[1] <= _RUNS_KEPT}
