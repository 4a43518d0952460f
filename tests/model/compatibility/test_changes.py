"""What one part of a schema has lost, keyword by keyword."""

import pytest

from payload_lint.model.compatibility.changes import change_walk
from payload_lint.model.compatibility.patterns import lengths, samples
from payload_lint.release.facts import Release
from payload_lint.util.go_regex import re2_matches

OPEN = {"x-kubernetes-preserve-unknown-fields": True}
EITHER = {"x-kubernetes-int-or-string": True, "anyOf": [{"type": "integer"}, {"type": "string"}]}


def text(**keywords):
    return {"type": "string", **keywords}


def whole(**keywords):
    return {"type": "integer", **keywords}


def mapping(fields=None, **keywords):
    return {"type": "object", **({"properties": fields} if fields else {}), **keywords}


def array(items, kind=None, keys=None, **keywords):
    markers = {"x-kubernetes-list-type": kind, "x-kubernetes-list-map-keys": keys}
    return {"type": "array", "items": items, **keywords, **{key: value for key, value in markers.items() if value}}


def ruled(schema, *rules):
    return schema | {"x-kubernetes-validations": [{"rule": rule} for rule in rules]}


def changes(old, new, is_indexed=False):
    """Each as `sort path keyword lost`."""
    walk = change_walk(Release("4.20"), is_indexed)
    found = walk.find(mapping({"it": new}), mapping({"it": old}))
    return [
        f"{change.sort} {node.value_path}{change.field and '.'}{change.field} {change.keyword} {change.lost}".strip()
        for node, change in found
    ]


PAIR = mapping({"hue": text(), "lux": whole()}, required=["hue", "lux"])
TWO = mapping({"hue": text(), "lux": whole()})
RULES = "x-kubernetes-validations"
LIST_TYPE = "x-kubernetes-list-type"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (TWO, mapping({"hue": text()}), "pruned it.lux properties"),
        (array(TWO), array(mapping({"hue": text()})), "pruned it[*].lux properties"),
        (mapping(**OPEN), mapping(), "pruned it type"),
        (mapping(additionalProperties=text()), mapping({"hue": text()}), "pruned it type"),
        (mapping(**OPEN), mapping({"lux": whole()}, **OPEN), 'type it.lux type ""'),
        (TWO, mapping(additionalProperties=text()), "type it[*] type 0"),
        (whole(minimum=3), text(maxLength=1), "type it type 3"),
        ({"type": "number", "minimum": 0.5}, whole(), "type it type 0.5"),
        (EITHER, whole(), 'type it type ""'),
        (text(nullable=True), text(), "nullable it nullable null"),
        (text(default="on"), text(default="off"), "default it default"),
        (text(default="on"), text(), "default it default"),
        (text(), text(default="on"), "default it default"),
        (whole(), whole(default=0), "default it default"),
        (TWO, TWO | {"required": ["hue"]}, "required it.hue required"),
        (text(enum=["On", "Off"]), text(enum=["On"]), "enum it enum"),
        (text(minLength=2), text(minLength=2, enum=["On"]), 'tightened it enum "aa"'),
        (whole(minimum=0), whole(minimum=5), "tightened it minimum 4"),
        (whole(maximum=9), whole(maximum=9, exclusiveMaximum=True), "tightened it maximum 9"),
        (whole(minimum=1), whole(minimum=1, exclusiveMinimum=True), "tightened it minimum 1"),
        (text(), text(maxLength=3), 'tightened it maxLength "aaaa"'),
        (text(), text(maxLength=99), "tightened it maxLength a string of 100 characters"),
        (text(pattern="ab"), text(pattern="ab", maxLength=2), 'tightened it maxLength "ab?"'),
        (text(enum=["On", "Dimmed"]), text(enum=["On", "Dimmed"], maxLength=3), 'tightened it maxLength "Dimmed"'),
        (array(whole()), array(whole(), maxItems=1), "tightened it maxItems [0, 0]"),
        (TWO, TWO | {"minProperties": 1}, "tightened it minProperties {}"),
        (mapping(**OPEN), mapping(**OPEN, maxProperties=9), "tightened it maxProperties"),
        (text(pattern="^[a-f0-9]+$"), text(pattern="^[a-f]+$"), 'tightened it pattern "0"'),
        (text(pattern="^lamp"), text(pattern="^lamp$"), 'tightened it pattern "lamp?"'),
        (text(pattern="^(on|off)-x$"), text(pattern="^on-x$"), 'tightened it pattern "off-x"'),
        (text(pattern=r"^\p{Greek}$"), text(pattern="^z$"), "tightened it pattern"),
        (whole(), whole(multipleOf=2), "tightened it multipleOf 1"),
        (text(), text(format="date-time"), 'tightened it format "?"'),
        (text(format="ipv4"), text(format="ipv6"), "tightened it format"),
        (array(text()), array(text(), "set"), f'tightened it {LIST_TYPE} ["", ""]'),
        (array(PAIR), array(PAIR, "map", ["hue"]), f"tightened it {LIST_TYPE}"),
        (array(PAIR, "map", ["hue", "lux"]), array(PAIR, "map", ["hue"]), f"tightened it {LIST_TYPE}"),
        (TWO, TWO | {"anyOf": [{"required": ["hue"]}]}, "tightened it anyOf {}"),
        (text(allOf=[{"minLength": 1}]), text(allOf=[{"minLength": 1}, {"minLength": 2}]), 'tightened it allOf "a"'),
        (whole(), ruled(whole(), "self > 0"), f"tightened it {RULES}"),
        (ruled(whole(), "self < 0 || self > 5"), ruled(whole(), "self > 5"), f"tightened it {RULES}"),
        (ruled(whole(), "self < 0 || self > 5 && self < 9"), ruled(whole(), "self > 5"), f"tightened it {RULES}"),
        (ruled(whole(), "self > 0 ? true : self < 5 && self < 9"), ruled(whole(), "self < 9"), f"tightened it {RULES}"),
        (whole(), ruled(whole(), "self == oldSelf"), f"tightened it {RULES}"),
        (whole(), ruled(whole(), "self > oldSelf"), f"transition it {RULES}"),
        (whole(), ruled(whole(), "self >= oldSelf && self < 9"), f"transition it {RULES}"),
    ],
)  # fmt: skip
def test_what_is_lost(old, new, expected):
    assert changes(old, new) == [expected]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (mapping({"hue": text()}), mapping({"hue": text(), "more": PAIR})),
        (TWO, mapping(**OPEN)),
        (mapping({"hue": text()}), mapping(additionalProperties=text())),
        (mapping({"kind": text()}), mapping(**{"x-kubernetes-embedded-resource": True})),
        (whole(), {"type": "number"}),
        (whole(), EITHER),
        (text(), text(default="", nullable=True, description="Its hue.")),
        (mapping({"hue": text()}), mapping({"hue": text(default="")}, required=["hue"])),
        (mapping({"hue": text()}, required=["hue"]), mapping({"hue": text(default="red")})),
        (PAIR, TWO),
        (text(enum=["On"]), text(enum=["Off", "On"])),
        (text(enum=["", "On"], minLength=1), text(enum=["On"])),
        (text(enum=["On", "Off"]), text(pattern="^O", minLength=2, maxLength=3, anyOf=[{"minLength": 1}])),
        (whole(enum=[2, 4]), whole(multipleOf=2)),
        (whole(multipleOf=4), whole(multipleOf=2)),
        (whole(minimum=0, exclusiveMinimum=True), whole(minimum=1)),
        (whole(format="int32"), whole(format="int32", maximum=2**31 - 1)),
        (text(), text(minLength=0, format="a-word-of-our-own")),
        (text(format="datetime"), text(format="date-time")),
        (text(pattern="^[a-z]{2,4}$"), text(pattern="^[a-z]{2,4}$", minLength=1, maxLength=4)),
        (text(pattern="^[0-9]+$"), text(pattern=r"^\d+$")),
        (text(pattern="^https://"), text(pattern="^(https|ftp)://")),
        (PAIR, PAIR | {"minProperties": 2, "maxProperties": 2}),
        (array(text(enum=["a", "b"]), "set"), array(text(enum=["a", "b"]), "set", maxItems=2)),
        (array(text()), array(text(), "atomic")),
        (array(text(), maxItems=1), array(text(), "set", maxItems=1)),
        (array(PAIR, "map", ["hue"]), array(PAIR, "map", ["lux", "hue"])),
        (array(PAIR, "map", ["hue"]), array(PAIR, "set")),
        (text(anyOf=[{"minLength": 4}]), text(anyOf=[{"minLength": 4}, {"maxLength": 1}])),
        (text(allOf=[{"minLength": 1}, {"maxLength": 4}]), text(allOf=[{"minLength": 1}])),
        (ruled(whole(), "self > 0 && self < 9"), ruled(whole(), "(self<9)", "self > 0 || self == -1")),
        (ruled(text(), "self != 'a && b'"), ruled(text(), 'self != "a && b"')),
        (mapping({"hue": text()}), ruled(TWO, "!has(self.lux) || self.lux > 0")),
        (array(mapping({"hue": text()})), ruled(array(TWO), "self.all(x, x.?lux.orValue(1) > 0)")),
    ],
)
def test_what_loses_nothing(old, new):
    assert changes(old, new) == []


def test_a_required_field_that_loses_its_default():
    old, new = (mapping({"hue": field}, required=["hue"]) for field in (text(default="red"), text()))
    assert changes(old, new) == ["required it.hue required", "default it.hue default"]


@pytest.mark.parametrize("old", [ruled(text(), "self != ''"), text(format="email")])
def test_no_value_is_shown_that_a_rule_or_a_format_may_have_refused(old):
    assert changes(old, old | {"minLength": 1}) == ["tightened it minLength"]
    assert changes(array(old), array(old, maxItems=1)) == ["tightened it maxItems"]


def test_every_object_has_its_envelope():
    walk = change_walk(Release("4.20"), is_indexed=False)
    described = mapping({"kind": text(), "metadata": mapping()})
    assert walk.find(mapping(), described) == walk.find(described | OPEN, mapping(**OPEN)) == []


def test_an_index_has_only_fields_and_enums_to_compare():
    new = mapping({"hue": text(maxLength=3, format="date")}, required=["hue"])
    assert changes(TWO, new, is_indexed=True) == ["pruned it.lux properties", "required it.hue required"]
    assert changes(text(enum=["a", "b"]), text(enum=["a"]), is_indexed=True) == ["enum it enum"]


@pytest.mark.parametrize(
    "keyword", ["enum", "required", "minimum", "maxLength", "pattern", "multipleOf", "anyOf", RULES]
)
@pytest.mark.parametrize("junk", [None, True, 0, 1e300, "(", [], [[]], {"a": 1}], ids=repr)
def test_a_malformed_keyword_is_no_crash(keyword, junk):
    for schema in (text(), whole(), TWO, OPEN, array(text())):
        odd = schema | {keyword: junk}
        assert all(line.split()[1].startswith("it") for line in changes(schema, odd) + changes(odd, whole()))


@pytest.mark.parametrize("pattern", [r"^arn:(aws|aws-cn):[0-9]{12}:role/\w+$", r"^([^/\s]+/?){1,3}$", "^(a*)*.$"])
def test_samples_match_their_pattern(pattern):
    least, most = lengths(pattern)
    assert len(samples(pattern)) > 20
    assert all(re2_matches(pattern, text) and least <= len(text) <= most for text in samples(pattern))


def sorts(old, new):
    return [found.split()[0] for found in changes(old, new)]


def shown(old, new):
    """The value that is said to have fitted."""
    (found,) = changes(old, new)
    return "".join(found.split(" ", 3)[3:])


@pytest.mark.parametrize(
    "old",
    [
        mapping(**OPEN),
        text(nullable=True),
        text(default="a"),
        text(format="date"),
        array(PAIR, "map", ["hue"]),
        whole(anyOf=[{"minimum": 1}]),
        ruled(text(), "self != 'a'"),
    ],
)
def test_a_new_description_changes_nothing(old):
    assert changes(old, old | {"description": "More."}) == []


def test_what_is_only_loosened_or_concerns_another_type():
    assert sorts(whole(anyOf=[{"minimum": 1}]), whole()) == []
    assert sorts(whole(), whole(pattern="a", format="date")) == []
    assert sorts(whole(), whole(multipleOf="a")) == []
    assert sorts(text(minLength=1), text(minLength=1, exclusiveMinimum=True)) == []
    assert sorts(text(maxLength=1), text(maxLength=1, exclusiveMaximum=True)) == []


def test_a_changed_default_is_not_a_lost_one():
    walk = change_walk(Release("4.20"), False)
    assert [change.words for _, change in walk.find(text(default="b"), text(default="a"))] == [
        'changes its default to "b"'
    ]
    assert [change.words for _, change in walk.find(text(), OPEN)] == ["changes its type from any to string"]
    assert [change.words for _, change in walk.find(text(), whole())] == ["changes its type from integer to string"]


def test_only_the_root_has_an_envelope_that_cannot_be_removed():
    assert sorts(mapping({"kind": text(), "a": text()}), mapping({"a": text()})) == ["pruned"]


def test_a_looser_union_hides_no_tighter_one():
    old = whole(allOf=[{"minimum": 1}, {"maximum": 9}], anyOf=[{"minimum": 5}, {"maximum": 2}])
    assert sorts(old, whole(allOf=[{"minimum": 1}], anyOf=[{"minimum": 5}])) == ["tightened"]


def test_a_bound_that_other_keywords_imply_is_no_change():
    colours = text(enum=["red", "blue"])
    keyed = array(mapping({"hue": colours}, required=["hue"]), "map", ["hue"])
    for implied in (array(colours, "set"), keyed):
        assert sorts(implied, implied | {"maxItems": 2}) == []
    assert sorts(array(colours), array(colours, maxItems=2)) == ["tightened"]
    assert sorts(whole(format="int32"), whole(format="int32", maximum=2**31)) == []
    assert sorts(whole(), whole(maximum=2**31)) == ["tightened"]
    assert sorts(TWO, TWO | {"maxProperties": 2}) == []
    for roomy in (mapping(**OPEN), mapping(additionalProperties=text())):
        assert sorts(roomy, roomy | {"maxProperties": 2}) == ["tightened"]


def test_a_value_is_shown_only_if_it_surely_fitted():
    assert shown(text(format="uuid"), text(format="date")) == ""
    assert shown(text(minLength=2), text(minLength=2, format="date")) == ""
    assert shown(text(format="date"), text(format="date", maxLength=1)) == ""
    assert shown(whole(format="int64"), whole(format="int64", maximum=1)) == "2"
    assert shown(array(text(format="date")), array(text(format="date"), "set")) == ""
    assert shown(array(whole(minimum=7)), array(whole(minimum=7), "set")) == "[7, 7]"
    nested = mapping({"a": whole(minimum=7), "b": text()}, required=["a"])
    assert shown(nested, nested | {"minProperties": 2}) == '{"a": 7}'
