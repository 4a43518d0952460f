"""Components against profiles and capabilities."""

import math
from collections import Counter

from payload_lint.config.cluster import ClusterFlags, from_flags
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.model.conditions.profiles import sort_of
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.hosted import applied_on
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.report.html.findings import Anchors, anchor_of
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.util.grouping import grouped

_LEGEND = (
    "Each row counts the objects of a component, without its tombstones. The first columns are for clusters with the "
    "default feature set and every capability. The next counts the objects that only other feature sets get. The rest "
    "count what a standalone cluster loses without a capability; the darker the cell, the greater that share. Hosted "
    "clusters do not get the files that HyperShift removes. Select a count to list its objects. A ! leads to a finding "
    "about an object that needs something which those clusters lack."
)
_SHADES = 4


def section(result: Result, anchors: Anchors) -> Content:
    matrix = _Matrix(result, anchors)
    objects = [manifest for manifest in result.target.payload.without_operands.manifests if not manifest.tombstone]
    components = grouped(objects, lambda manifest: manifest.file.component)
    rows = [matrix.row(component, manifests) for component, manifests in sorted(components.items())]
    table = tag("table", tag("thead", matrix.head()), tag("tbody", rows), tag("tfoot", matrix.totals()))
    profiles = "; ".join(f"{sort} clusters have the profile {profile}" for profile, sort in matrix.sorts.items())
    return [
        tag("p", _LEGEND, f" {profiles[0].upper()}{profiles[1:]}.", class_="quiet"),
        tag("div", table, class_="scroll", tabindex=0, role="region", aria_label="Matrix"),
    ]


class _Matrix:
    """A column for each profile, one for the other feature sets, and one for each capability that matters."""

    def __init__(self, result: Result, anchors: Anchors) -> None:
        payload = result.target.payload.without_operands
        release = self._release = payload.release
        self._anchors = anchors
        self._totals: Counter[str] = Counter()
        self._faults = _faults(result)
        self._solver = payload.solver.everywhere
        self._clusters = {profile: from_flags(ClusterFlags(profile), self._solver) for profile in release.profiles}
        self._usual = self._clusters[release.profiles[0]]
        self.sorts = {profile: sort_of(profile, release) for profile in release.profiles}
        conditions = (manifest.inclusion.as_written for manifest in payload.manifests if not manifest.tombstone)
        named = {name for condition in conditions if condition.holds(self._usual) for name in condition.capabilities}
        named.update(column for _, column in self._faults)
        self._capabilities = [name for name in release.capabilities if name in named]

    def head(self) -> Markup:
        columns = [*((sort, profile) for profile, sort in self.sorts.items()), ("other feature sets", None)]
        columns += [(f"without {name}", None) for name in self._capabilities]
        cells = [tag("th", tag("span", name), scope="col", title=title) for name, title in columns]
        return tag("tr", tag("th", "Component", scope="col"), cells)

    def row(self, component: str, manifests: list[Manifest]) -> Markup:
        got = {
            profile: [manifest for manifest in manifests if applied_on(manifest, self._release).holds(cluster)]
            for profile, cluster in self._clusters.items()
        }
        cells = [self._cell(component, profile, self.sorts[profile], of_profile) for profile, of_profile in got.items()]
        by_default = {manifest for of_profile in got.values() for manifest in of_profile}
        unusual = [
            m for m in manifests if m not in by_default and self._solver.find_cluster([applied_on(m, self._release)])
        ]
        cells.append(self._cell(component, "", "other feature sets only", unusual))
        usual = got[self._usual.profile]
        for name in self._capabilities:
            lost = [manifest for manifest in usual if name in manifest.inclusion.as_written.capabilities]
            cells.append(self._cell(component, name, f"lost without {name}", lost, out_of=len(usual)))
        return tag("tr", tag("th", component, scope="row"), cells)

    def totals(self) -> Markup:
        """The totals of the rows that have been made."""
        cells = (tag("td", count or "", data_label=label) for label, count in self._totals.items())
        return tag("tr", tag("th", "Total", scope="row"), cells)

    def _cell(self, component: str, column: str, label: str, manifests: list[Manifest], out_of: int = 0) -> Markup:
        count = len(manifests)
        self._totals[label] += count
        text, shade = str(count), None
        if count and out_of:
            text = f"{count}/{out_of}"
            # The darkest shade is kept for all, and the lightest starts above none.
            shade = f"shade-{_SHADES + 1 if count == out_of else math.ceil(count / out_of * _SHADES)}"
        names = tag("ul", (tag("li", manifest.identity.address) for manifest in manifests))
        objects = tag("details", tag("summary", text), names) if manifests else None
        fault = self._faults.get((component, column))
        link = None
        if fault:
            level, anchor = fault.severity, anchor_of(fault, self._anchors)
            link = tag("a", "!", href=anchor, class_=f"badge solid {level}", aria_label=f"see the {level}")
        return tag("td", objects, link, class_=shade, data_label=label)


def _faults(result: Result) -> dict[tuple[str, str], Diagnostic]:
    """By component and column, the worst finding whose witness lacks a related manifest."""
    faults: dict[tuple[str, str], Diagnostic] = {}
    for diagnostic in sorted(result.findings, key=lambda diagnostic: diagnostic.severity != "error"):
        witness = diagnostic.finding.witness
        sources = (related.at.source for related in diagnostic.finding.related if isinstance(related.at, Field))
        for condition in (source.condition for source in sources if isinstance(source, Manifest)):
            if witness:
                in_profile = condition.profile_part.holds(witness)
                for column in condition.capabilities - witness.capabilities if in_profile else [witness.profile]:
                    faults.setdefault((diagnostic.location.file.component, column), diagnostic)
    return faults
