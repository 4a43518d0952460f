"""Where a file, and so each manifest in it, comes from."""

from typing import Literal, NamedTuple

# Who applies an object: the CVO applies the payload, an operator applies its operands, and OLM installs a bundle.
OriginName = Literal["payload", "operand", "bundle"]

# How much of it is known.
#   "source":     a file in a repository, whose images and versions oc has yet to fill in.
#   "built":      a file as clusters get it.
#   "index":      an entry of a release index, which holds only the facts that other components depend on.
#   "index-3":    an entry of an index of format 3, which does not say what a pod needs in order to start.
#   "index-2":    one of format 2, which does not say what an update cannot change either.
#   "index-1":    one of format 1, which does not say what policies, roles and pods contain either.
OriginForm = Literal["source", "built", "index", "index-3", "index-2", "index-1"]


class Origin(NamedTuple):
    """Who applies a file's objects, in what form we have it, and whose image ships it."""

    name: OriginName = "payload"
    form: OriginForm = "built"
    shipper: Literal["component", "cvo"] = "component"

    @property
    def is_for_cvo(self) -> bool:
        return self.name == "payload"

    @property
    def is_operand(self) -> bool:
        return self.name == "operand"

    @property
    def is_bundle(self) -> bool:
        return self.name == "bundle"

    @property
    def is_source(self) -> bool:
        return self.form == "source"

    @property
    def is_index(self) -> bool:
        return self.form.startswith("index")

    @property
    def has_content(self) -> bool:
        return self.form != "index-1"

    @property
    def has_immutable_fields(self) -> bool:
        return self.form not in ("index-1", "index-2")

    @property
    def has_pod_settings(self) -> bool:
        return self.form not in ("index-1", "index-2", "index-3")

    @property
    def is_cvos_own(self) -> bool:
        """The CVO's own files are Go templates, load before all others, and are in no extracted payload."""
        return self.shipper == "cvo"


BUILT = Origin()
SOURCE = Origin(form="source")
OPERAND = Origin("operand", "source")
BUNDLE = Origin("bundle", "source")
