"""What a component's run knows of the component, beyond its files."""

from collections.abc import Sequence
from typing import NamedTuple

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.model.schema.kinds import is_crd_name_of


class ComponentFacts(NamedTuple):
    """`listed_as` is the name under which the release has the component.

    It `is_whole` if a config or a Dockerfile says that the files are all of it. It also `seems_whole` if they hold
    nearly all of its objects. Otherwise the release's copies of the objects that they lack are `stand_ins`.

    Its `past` is what it shipped in the index, in the payload around it and at the base of --since. None of that
    provides anything. The config names the objects that have `moved` to other components, by kind, namespace and name.
    Its `past_operands` are those of the files that have changed since that base.
    """

    listed_as: str = ""
    is_whole: bool = False
    seems_whole: bool = False
    stand_ins: frozenset[Identity] = frozenset()
    past: Sequence[Manifest] = ()
    moved: frozenset[tuple[str, str, str]] = frozenset()
    past_operands: Sequence[Manifest] = ()

    def has_moved(self, target: Identity) -> bool:
        """Whether another component has taken over an object, or the CRD of a kind."""
        if target.name:
            return (target.kind, target.namespace, target.name) in self.moved
        return any(kind == CRD and is_crd_name_of(name, target) for kind, _, name in self.moved)

    def past_of_kind(self, kind: str) -> list[Manifest]:
        """The objects of a kind that the component shipped before, without its tombstones."""
        return [manifest for manifest in self.past if manifest.is_a(kind) and not manifest.tombstone]


NO_COMPONENT = ComponentFacts()
