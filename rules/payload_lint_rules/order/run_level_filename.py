"""The rule `run-level-filename`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, Position, grouped, near_miss, rule
from payload_lint.model.manifest.manifest import run_level

CODES = {
    "malformed": Code("The CVO cannot read a level and a component from it."),
    "split-component": Code("A typo makes a component of its own."),
}


@rule("run-level-filename", "warning", codes=CODES)
def run_level_filename(payload: Payload) -> Iterator[Finding]:
    """A file name that starts with `0000_` and does not put the file where it was meant to go.

    The CVO reads `0000_<level>_<component>_`. A name that does not parse is a barrier on update, and on install each
    of its objects is applied at once, in no order. A typo in the component makes a node of its own, which races with
    the rest.

    ```diff
    -# manifests/0000_50_lamp-01-account.yaml
    +# manifests/0000_50_lamp_01-account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
    ```
    """
    nodes = grouped((file for file in payload.files if file.loaded), lambda file: run_level(file.name))
    for file in nodes.pop(None, []):
        if file.name.startswith("0000_"):
            effect = "its objects are applied in no order on install, and hold up their whole level on update"
            message = f'the CVO cannot read a run level and a component from "{file.name}"'
            yield Finding(
                Position(file),
                message,
                code="malformed",
                cause=file.component,
                effect=effect,
                remedy="name it 0000_<level>_<component>_<rest>",
            )
    for (level, _), names in grouped(filter(None, nodes), lambda node: (node[0], node[1][:3])).items():
        for _, name in names:
            # A component of some size is not a typo, whatever it is called.
            size = len(nodes[level, name])
            larger = [other for _, other in names if size <= 2 and len(nodes[level, other]) > size]
            numbered = (other for other in larger if re.match("-[0-9]{2}", name.removeprefix(other)))
            same_digits = (other for other in larger if _digits(other) == _digits(name))
            meant = next(numbered, None) or near_miss(name, same_digits)
            if meant:
                message = f'this file\'s name makes a component "{name}", apart from "{meant}"'
                remedy = f"start it with 0000_{level}_{meant}_"
                for file in nodes[level, name]:
                    yield Finding(
                        Position(file),
                        message,
                        code="split-component",
                        cause=name,
                        effect="the two are applied in parallel",
                        remedy=remedy,
                    )


def _digits(name: str) -> list[str]:
    """Names that differ in a number, such as olm and olm1, do so on purpose."""
    return re.findall("[0-9]+", name)
