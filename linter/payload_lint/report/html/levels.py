"""The update's run levels as a picture, with the blocking findings marked."""

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.model.order.graph import Node, TaskGraph
from payload_lint.report.closing import all_blockers
from payload_lint.report.html.findings import Anchors, anchor_of
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.report.stages import stage_title, waited_for
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

_LEGEND = (
    "An update goes from top to bottom. The boxes of one level run in parallel, and a level starts once all of the one "
    "above has succeeded. A number counts manifests, of all clusters; a dot marks a wait for a ClusterOperator. "
    "A red box stops updates: on the clusters that it hits, nothing below is reached. A dashed one stops only installs."
)


def section(result: Result, anchors: Anchors) -> Content:
    payload = result.target.payload
    blockers = [diagnostic for diagnostic in all_blockers(result) if not diagnostic.location.file.origin.is_bundle]
    by_file = grouped(blockers, lambda diagnostic: diagnostic.location.file)
    unloadable = [diagnostic for diagnostic in blockers if diagnostic.rule.family == "syntax"]
    rows = []
    if unloadable:
        files = grouped(unloadable, lambda diagnostic: diagnostic.location.file.name)
        boxes = (tag("li", _marked(name, diagnostics, anchors)) for name, diagnostics in files.items())
        why = tag("li", "The payload does not load, so nothing below is applied, on any cluster.")
        rows.append(tag("li", tag("h3", "Loading"), tag("ul", boxes, why), class_="blocked"))
    for stage in TaskGraph(payload.checked, "update").stages:
        marked = [
            [d for file in dict.fromkeys(m.file for m in node.manifests) for d in by_file.get(file, [])]
            for node in stage
        ]
        boxes = (tag("li", _box(node, diagnostics, anchors)) for node, diagnostics in zip(stage, marked, strict=True))
        state = "blocked" if any(map(_stop_updates, marked)) else "unreached" if unloadable else None
        rows.append(tag("li", tag("h3", stage_title(stage, "update")), tag("ul", boxes), class_=state))
    return [tag("p", _LEGEND, class_="quiet"), tag("ol", rows, class_="levels")]


def _stop_updates(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in diagnostics if diagnostic.finding.blocks != "installs"]


def _box(node: Node, diagnostics: list[Diagnostic], anchors: Anchors) -> Markup:
    """A node's box is named for the components that ship its files, as the findings are."""
    waits = waited_for(node)
    dot = tag("span", "●", class_="waits", role="img", aria_label="waits", title=f"waits for {listed(waits)}")
    owners = listed(dict.fromkeys(manifest.file.component for manifest in node.manifests))
    content = [owners, tag("small", len(node.manifests)), dot if waits else None]
    if diagnostics:
        return _marked(content, diagnostics, anchors)
    return tag(
        "span",
        content,
        class_="box",
        title=f"{counted(len(node.manifests), 'manifest')}, from {node.manifests[0].file.name} on",
    )


def _marked(content: Content, diagnostics: list[Diagnostic], anchors: Anchors) -> Markup:
    stopping = _stop_updates(diagnostics)
    words, style = f"{len(diagnostics)} blocking installs only", "box installs"
    if stopping:
        words, style = f"{len(stopping)} blocking updates", "box blocking"
    link = anchor_of((stopping or diagnostics)[0], anchors)
    if link:
        return tag("a", content, tag("b", words), href=link, class_=style)
    return tag("span", content, tag("b", f"{words}, not shown"), class_=style)
