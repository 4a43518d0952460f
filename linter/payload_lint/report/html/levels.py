"""The update's run levels as a picture, with the blocking findings marked."""

from payload_lint.engine.runner import Result
from payload_lint.model.order.graph import Node, TaskGraph
from payload_lint.read.files.source import SourceFile
from payload_lint.report.html.findings import Numbered, anchor
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.report.stages import awaited, stage_title
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

_LEGEND = (
    "An update goes from top to bottom. The boxes of one level run in parallel, and a level starts once all of the one "
    "above has succeeded. A number counts manifests, of all clusters; a dot marks a wait for a ClusterOperator. "
    "A red box holds a blocking finding: on the clusters that it hits, nothing below is reached."
)


def section(result: Result) -> Content:
    blocking = (item for item in enumerate(result.findings) if item[1].blocking)
    by_file = grouped(blocking, lambda item: item[1].location.file)
    rows = []
    for stage in TaskGraph(result.target.payload.checked, "update").stages:
        marked = [_findings(node, by_file) for node in stage]
        boxes = tag("ul", (tag("li", _box(node, found)) for node, found in zip(stage, marked, strict=True)))
        rows.append(
            tag("li", tag("h3", stage_title(stage, "update")), boxes, class_="blocked" if any(marked) else None)
        )
    return [tag("p", _LEGEND, class_="quiet"), tag("ol", rows, class_="levels")]


def _findings(node: Node, by_file: dict[SourceFile, list[Numbered]]) -> list[Numbered]:
    return [item for file in dict.fromkeys(m.file for m in node.manifests) for item in by_file.get(file, [])]


def _box(node: Node, found: list[Numbered]) -> Markup:
    waits = awaited(node)
    content = [
        node.component,
        tag("small", len(node.manifests)),
        tag("span", "●", class_="waits", role="img", aria_label="waits", title=f"waits for {listed(waits)}")
        if waits
        else None,
    ]
    if found:
        return tag(
            "a", content, tag("b", f"{len(found)} blocking"), href=f"#{anchor(found[0][0])}", class_="box blocking"
        )
    return tag("span", content, class_="box", title=counted(len(node.manifests), "manifest"))
