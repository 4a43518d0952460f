"""A plan as text, JSON or DOT."""

import json
from collections import Counter
from math import ceil

from payload_lint.commands.plan.model import Plan
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.order.graph import Node, edges
from payload_lint.report.common import printable
from payload_lint.report.stages import stage_title, waited_for
from payload_lint.util.wording import counted, listed

FORMAT_VERSION = 1
_NODES_PER_ROW = 6
_LEGEND = "\nThe nodes in a box run in parallel. Blue nodes wait for a ClusterOperator."
_BOX = 'labeljust=l, fontsize=12, style=filled, fillcolor="#f1f3f5", color="#adb5bd"'


def as_json(plan: Plan) -> str:
    position = {manifest: number for number, manifest in enumerate(plan.manifests)}
    content = {
        "version": FORMAT_VERSION,
        "manifests": [_as_record(manifest, plan) for manifest in plan.manifests],
        "nodes": [[position[manifest] for manifest in node.manifests] for stage in plan.stages for node in stage],
        "edges": edges(plan.stages),
    }
    return json.dumps(content) + "\n"


def _as_record(manifest: Manifest, plan: Plan) -> dict[str, object]:
    return {
        "file": manifest.file.name,
        **manifest.identity._asdict(),
        "component": manifest.file.component,
        "delete": manifest.tombstone,
        "removed_by_hypershift": manifest in plan.removed,
    }


def as_text(plan: Plan) -> str:
    cluster = plan.cluster
    lines = [
        f"{plan.mode.capitalize()} of {plan.release}: {len(plan.manifests)} of {counted(plan.total, 'manifest')}",
        f"  profile       {cluster.profile}",
        f"  feature set   {cluster.feature_set}"
        + (f" ({counted(len(cluster.gates), 'gate')} on)" if cluster.gates else ""),
        f"  capabilities  {', '.join(sorted(cluster.capabilities)) or 'none'}",
    ]
    width = min(50, max((len(_name(node, plan)) for stage in plan.stages for node in stage), default=0))
    for stage in plan.stages:
        total = counted(sum(len(node.manifests) for node in stage), "manifest")
        lines += [
            "",
            f"{stage_title(stage, plan.mode)}: {total}"
            + (f", {len(stage)} nodes in parallel" if len(stage) > 1 else ""),
        ]
        lines += [f"  {_name(node, plan):<{width}} {len(node.manifests):>4}  {_contents(node, plan)}" for node in stage]
    if plan.removed:
        lines += ["", "HyperShift removes these files, so a hosted cluster gets none of their manifests:"]
        lines += dict.fromkeys(f"  {manifest.file.name}" for manifest in plan.removed)
    return "".join(printable(line) + "\n" for line in lines)


def as_dot(plan: Plan) -> str:
    """Each stage is a box of its nodes, in rows, and one arrow joins a stage to the next."""
    title = f"{plan.mode.capitalize()} of {plan.release}: {plan.cluster.profile}, {plan.cluster.feature_set}"
    lines = [
        "digraph plan {",
        f"  graph [label={_quoted(title + _LEGEND)},",
        '         labelloc=t, compound=true, fontname="Helvetica", fontsize=16, nodesep=0.15, ranksep=0.45];',
        '  node [shape=box, style="rounded,filled", fillcolor=white, fontname="Helvetica", fontsize=11];',
    ]
    last = ""
    for number, stage in enumerate(plan.stages):
        names = [f"n{number}_{position}" for position in range(len(stage))]
        width = ceil(len(names) / ceil(len(names) / _NODES_PER_ROW))
        lines += [
            f"  subgraph cluster_{number} {{",
            f"    graph [label={_quoted(stage_title(stage, plan.mode))}, {_BOX}];",
        ]
        for name, node in zip(names, stage, strict=True):
            words = [_name(node, plan), counted(len(node.manifests), "manifest"), _removals(node, plan)]
            label = _quoted("\n".join(filter(None, words)))
            lines.append(f"    {name} [label={label}" + (', fillcolor="#d0ebff"];' if waited_for(node) else "];"))
        lines += [f"    {a} -> {b} [style=invis];" for a, b in zip(names, names[width:], strict=False)]
        lines.append("  }")
        if last:
            top = names[(width - 1) // 2]
            lines.append(
                f"  {last} -> {top} [ltail=cluster_{number - 1}, lhead=cluster_{number}, minlen=2, weight=10];"
            )
        bottom = names[(len(names) - 1) // width * width :]
        last = bottom[(len(bottom) - 1) // 2]
    return "\n".join([*lines, "}\n"])


def _name(node: Node, plan: Plan) -> str:
    return f"{node.level} {node.component}" if plan.mode == "install" and node.level else node.component


def _contents(node: Node, plan: Plan) -> str:
    kinds = Counter(m.kind.replace("CustomResourceDefinition", "CRD") for m in node.manifests if not m.tombstone)
    parts = [f"{count} {kind}" for kind, count in kinds.most_common(2)] + ["..."] * (len(kinds) > 2)
    deletions = sum(manifest.tombstone for manifest in node.manifests)
    notes = [
        ", ".join(parts),
        f"deletes {deletions}" if deletions else "",
        f"waits for {listed(waited_for(node))}" if waited_for(node) else "",
        _removals(node, plan),
    ]
    return "; ".join(filter(None, notes))


def _removals(node: Node, plan: Plan) -> str:
    count = sum(manifest in plan.removed for manifest in node.manifests)
    return f"HyperShift removes {count}" if count else ""


def _quoted(text: str) -> str:
    """Graphviz reads entities and backslash escapes even inside quotes."""
    lines = (
        printable(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in text.split("\n")
    )
    return '"' + "\\n".join(lines) + '"'
