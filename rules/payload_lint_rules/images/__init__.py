"""Images and versions that `oc adm release new` does not fill in."""

from payload_lint_rules.images.image_not_in_references import image_not_in_references
from payload_lint_rules.images.unused_image_reference import unused_image_reference

__all__ = ["image_not_in_references", "unused_image_reference"]
