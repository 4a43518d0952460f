"""The variables of a template, at one place in it."""

from collections.abc import Sequence

from payload_lint.read.templates.terms import Term, Unknown, either


class Scope:
    """The variables that one block declares, and the values that it has assigned to those of the blocks around it."""

    def __init__(self, outer: "Scope | None", depth: int) -> None:
        self.depth = depth
        self._outer = outer
        self._declared: dict[str, Term] = {}
        self._assigned: dict[str, Term] = {}

    @staticmethod
    def at_top(data: Term, depth: int = 0) -> "Scope":
        """The scope in which a template starts."""
        scope = Scope(None, depth)
        scope.declare(".", data)
        scope.declare("$", data)
        return scope

    def inner(self) -> "Scope":
        return Scope(self, self.depth + 1)

    def get(self, name: str, default: Term) -> Term:
        if name in self._declared:
            return self._declared[name]
        if name in self._assigned:
            return self._assigned[name]
        return self._outer.get(name, default) if self._outer else default

    def declare(self, name: str, value: Term) -> None:
        self._declared[name] = value

    def assign(self, name: str, value: Term) -> None:
        if name in self._declared:
            self._declared[name] = value
        else:
            self._assigned[name] = value

    def join(self, branches: "Sequence[tuple[Term, Scope]]") -> None:
        """Take over what some inner scopes have assigned. The first whose condition holds is the one that ran."""
        for name in dict.fromkeys(name for _, inner in branches for name in inner._assigned):
            before = value = self.get(name, Unknown(name))
            for condition, inner in reversed(branches):
                value = either(condition, inner._assigned.get(name, before), value)
            self.assign(name, value)
