"""Labels that a template copies from a map. They are mostly the user's, and so may look like numbers or booleans."""

import re
from collections.abc import Iterator

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.templates.unknowns import MORE, is_unknown

_BARE_VARIABLE = re.compile(r":\s+\{\{-?\s*\$\w+\s*-?\}\}\s*(?:#.*)?$")


def unquoted_label_values(operand: Manifest) -> Iterator[Field]:
    """The entries of its maps of strings whose key is unknown, and whose value is a variable with no quotes."""
    holders = (operand.metadata, operand.template["metadata"])
    maps = [holder[key] for holder in holders for key in ("labels", "annotations")]
    maps += [operand.pod["nodeSelector"], operand["spec"]["selector"], operand["spec"]["selector"]["matchLabels"]]
    for strings in {at.path: at for at in maps}.values():
        for key in (key for key in strings.mapping if is_unknown(key) and key != MORE):
            at = strings[key]
            if _BARE_VARIABLE.search(operand.file.layout().find(operand.chunk, operand.root + at.path).source):
                yield at
