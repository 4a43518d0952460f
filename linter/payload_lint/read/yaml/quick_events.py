"""Makes ruamel.yaml's commonest events cheaper to create, which saves an eighth of the time of decoding.

Their constructors call those of two base classes. The ones here set the same attributes in one step, and a test holds
the two alike. This changes the library for the whole process, so the program does it and the API does not.
"""

from typing import Any

from ruamel.yaml import events


def use_quick_events() -> None:
    events.ScalarEvent.__init__ = _scalar  # type: ignore[method-assign]
    events.CollectionStartEvent.__init__ = _collection  # type: ignore[method-assign]


def _scalar(
    self: Any,
    anchor: Any,
    tag: Any,
    implicit: Any,
    value: Any,
    start_mark: Any = None,
    end_mark: Any = None,
    style: Any = None,
    comment: Any = None,
) -> None:
    self.anchor, self.ctag, self.implicit = anchor, tag, implicit
    self.start_mark, self.end_mark, self.comment = start_mark, end_mark, comment
    self.value, self.style = value, style


def _collection(
    self: Any,
    anchor: Any,
    tag: Any,
    implicit: Any,
    start_mark: Any = None,
    end_mark: Any = None,
    flow_style: Any = None,
    comment: Any = None,
    nr_items: Any = None,
) -> None:
    self.anchor, self.ctag, self.implicit = anchor, tag, implicit
    self.start_mark, self.end_mark, self.comment = start_mark, end_mark, comment
    self.flow_style, self.nr_items = flow_style, nr_items
