"""What the user asked for."""

from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.image import RegistryAccess

FAIL_ON = ("error", "warning", "note", "blocking", "never")
NO_PREVIOUS = "none"


class Options(NamedTuple):
    """The command line's settings. One that is None falls back to the config file."""

    paths: tuple[str, ...] = ()
    config: str | None = None
    release: str | None = None
    component: str | None = None
    payload: str | None = None
    index_file: str | None = None
    previous: tuple[str, ...] | None = None
    overrides: str | None = None
    install_config: str | None = None
    baseline: str | None = None
    only_component: tuple[str, ...] = ()
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    fail_on: str | None = None
    since: str | None = None
    cluster: str | None = None
    operands: tuple[str, ...] = ()
    registry: RegistryAccess = RegistryAccess()
    use_cache: bool = False

    @property
    def sources(self) -> tuple[str | None, ...]:
        """The settings that may name a release image."""
        return (*self.paths, self.payload, *(self.previous or ()), self.since)

    @property
    def previous_names(self) -> tuple[str, ...]:
        """What clusters are said to update from, which is nothing for `none`."""
        names = self.previous or ()
        if NO_PREVIOUS in names and len(set(names)) > 1:
            raise LintError(f"--previous {NO_PREVIOUS} judges no update, so it cannot go with another --previous")
        return tuple(name for name in names if name != NO_PREVIOUS)

    @property
    def judges_no_update(self) -> bool:
        return self.previous is not None and not self.previous_names


def comma_separated(value: str) -> tuple[str, ...]:
    return tuple(item for item in map(str.strip, value.split(",")) if item)
