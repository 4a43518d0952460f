"""Walks the rules of PrometheusRules."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint import Field, Manifest, Payload


class Entry(NamedTuple):
    """An alerting or recording rule, with its name."""

    manifest: Manifest
    at: Field
    name: str

    @property
    def texts(self) -> list[Field]:
        """The labels and annotations of an alert, which are templates."""
        sections = ("labels", "annotations") if self.at["alert"].text else ()
        return [text for section in sections for _, text in self.at[section].items() if text.text]


def entries(payload: Payload) -> Iterator[Entry]:
    for manifest in payload.of_kind("PrometheusRule"):
        for at in (at for group in manifest["spec"]["groups"] for at in group["rules"]):
            yield Entry(manifest, at, at["alert"].text or at["record"].text)
