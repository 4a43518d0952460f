"""What the user asked for."""

from typing import NamedTuple

FAIL_ON = ("error", "warning", "note", "blocking", "never")


class Options(NamedTuple):
    """The command line's settings. One that is None falls back to the config file."""

    paths: tuple[str, ...] = ()
    config: str | None = None
    release: str | None = None
    component: str | None = None
    payload: str | None = None
    index_file: str | None = None
    previous: str | None = None
    overrides: str | None = None
    install_config: str | None = None
    baseline: str | None = None
    only_component: tuple[str, ...] = ()
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    fail_on: str | None = None
    since: str | None = None
    cluster: str | None = None
    registry_config: str | None = None
    insecure: bool = False

    @property
    def sources(self) -> tuple[str | None, ...]:
        """The settings that may name a release image."""
        return (*self.paths, self.payload, self.previous, self.since)


def comma_separated(value: str) -> tuple[str, ...]:
    return tuple(item for item in map(str.strip, value.split(",")) if item)
