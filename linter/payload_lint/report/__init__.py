"""Output formats, one to a module."""

from payload_lint.report import github, html, json, junit, markdown, sarif, text

# Each renders a result, without colour.
FORMATS = {
    "text": text.render,
    "json": json.render,
    "sarif": sarif.render,
    "junit": junit.render,
    "github": github.render,
    "html": html.render,
    "markdown": markdown.render,
}
