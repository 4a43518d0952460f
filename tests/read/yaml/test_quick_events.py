"""The quick constructors stand in for those of the installed ruamel.yaml."""

import inspect

import pytest
from ruamel.yaml import events

from payload_lint.read.yaml.quick_events import use_quick_events


@pytest.mark.parametrize("kind", [events.ScalarEvent, events.CollectionStartEvent])
def test_they_take_and_set_the_same(kind, monkeypatch):
    def behaviour():
        defaults = [(name, parameter.default) for name, parameter in inspect.signature(kind).parameters.items()]
        event = kind(*range(len(defaults)))
        return defaults, {slot: getattr(event, slot) for base in kind.__mro__[:-1] for slot in base.__slots__}

    for patched in (events.ScalarEvent, events.CollectionStartEvent):
        monkeypatch.setattr(patched, "__init__", patched.__init__)  # so that it is restored
    original, before = kind.__init__, behaviour()
    use_quick_events()
    assert kind.__init__ is not original and behaviour() == before
