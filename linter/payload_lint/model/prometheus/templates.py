"""Checks the Go templates in an alert's labels and annotations, as far as Prometheus does when it loads them."""

from payload_lint.read.templates.syntax import TemplateError, parse
from payload_lint.release.facts import Release

_PREDEFINED = ("$labels", "$externalLabels", "$externalURL", "$value")


def template_error(text: str, release: Release) -> TemplateError | None:
    """Why Go would not parse a template, if it would not."""
    try:
        parse(text, _PREDEFINED, release.names("prometheus/template_functions"))
    except TemplateError as error:
        return None if error.beyond_us else error
    return None
