"""One self-contained page for a release engineer."""

import base64
import hashlib
from pathlib import Path

from payload_lint.engine.result import Result
from payload_lint.report.closing import scope
from payload_lint.report.html import findings, levels, matrix, rules
from payload_lint.report.html.headline import headline
from payload_lint.report.html.markup import Markup, tag, with_code
from payload_lint.report.html.paths import without_machine_paths
from payload_lint.util.wording import listed
from payload_lint.version import __version__


def render(result: Result) -> str:
    target = result.target
    what = target.component if target.component_known else "component" if target.component else "payload"
    if target.inputs.has_only_bundles:
        what = "bundle"
    title = f"OpenShift {target.payload.release.version} {what}"
    if result.options.only_component:
        title += f", only {listed(result.options.only_component)}"
    style, script = (Markup(Path(__file__).with_name(name).read_text("utf-8")) for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; img-src data:; style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{title}: payload-lint"),
        Markup('<link rel="icon" href="data:,">'),
        tag("style", style),
    )
    anchors = findings.anchors_of(result)
    sections = {
        "findings": ("Findings", findings.section(result, anchors)),
        "levels": ("Update order", levels.section(result, anchors)),
        "matrix": ("Profiles and capabilities", matrix.section(result, anchors)),
        "rules": ("Rules", rules.section(result)),
    }
    if target.inputs.has_only_bundles:  # these are about the CVO's files
        del sections["levels"], sections["matrix"]
    facts = [*scope(result), *(f"Notice: {notice}" for notice in target.notices)]
    body = tag(
        "body",
        tag(
            "header",
            tag("p", f"payload-lint {__version__}", class_="tool"),
            tag("h1", title),
            headline(result, anchors),
            tag(
                "ul",
                (tag("li", with_code(without_machine_paths(line, result))) for line in facts),
                class_="quiet facts",
            ),
            tag("nav", (tag("a", name, href=f"#{key}") for key, (name, _) in sections.items()), aria_label="Sections"),
        ),
        tag("main", (tag("section", tag("h2", name), content, id=key) for key, (name, content) in sections.items())),
        tag("script", script),
    )
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n"


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
