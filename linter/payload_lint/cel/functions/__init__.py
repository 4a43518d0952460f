"""Every function that some version of Kubernetes offers, by name."""

from payload_lint.cel.functions import addresses, lists, operators, strings, times, versions
from payload_lint.cel.functions.overload import STANDARD, Overload
from payload_lint.util.grouping import grouped

_MODULES = (operators, strings, lists, times, addresses, versions)
FUNCTIONS: dict[str, list[Overload]] = grouped(
    (overload for module in _MODULES for overload in module.OVERLOADS), lambda overload: overload.name
)

# The minor version of Kubernetes 1 from which the server can run each library. It takes new uses one version later.
LIBRARIES = {
    STANDARD: 0,
    "authorizer": 27,
    "optionals": 28,
    "quantity": 28,
    "string formatting": 29,
    "sets": 29,
    "IP and CIDR": 30,
    "format": 31,
    "authorizer selectors": 31,
    "reserved words as fields": 31,
    "two-variable macros": 32,
    "semver": 33,
    "list extensions": 34,
}
