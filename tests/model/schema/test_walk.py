"""The walk over a schema, alone and paired with an older one."""

from payload_lint.model.schema.walk import SchemaWalk

BOUNDED = {"type": "string", "maxLength": 3}


def mapping(**fields):
    return {"type": "object", "properties": fields}


def places(walk, *schemas):
    return [".".join(node.path) for node, _ in walk.find(*schemas)]


def test_a_node_knows_its_ancestors():
    schema = mapping(items={"type": "array", "maxItems": 2, "items": {"additionalProperties": BOUNDED}})
    ((node, _),) = SchemaWalk(lambda node: [1] if "maxLength" in node.schema else []).find(schema)
    assert node.path == ("properties", "items", "items", "additionalProperties") and node.field_name == "items"
    assert [ancestor.schema.get("maxItems") for ancestor in node.lineage()] == [None, 2, None, None]


def test_a_shared_part_is_visited_once_unless_it_has_a_fault():
    visits = []
    walk = SchemaWalk(lambda node: visits.append(node.field_name) or [])
    walk.find(mapping(a=BOUNDED, b=BOUNDED))
    assert visits == ["", "a"]
    faulty = SchemaWalk(lambda node: [1] if node.schema is BOUNDED else [])
    assert places(faulty, mapping(a=BOUNDED, b=BOUNDED)) == ["properties.a", "properties.b"]


def test_a_result_is_remembered_by_what_it_depends_on():
    def is_unbounded(node):
        return any(one.schema.get("type") == "array" and "maxItems" not in one.schema for one in node.lineage())

    schema = mapping(few={"type": "array", "maxItems": 2, "items": BOUNDED}, many={"type": "array", "items": BOUNDED})
    walk = SchemaWalk(lambda node: [1] if node.schema is BOUNDED and is_unbounded(node) else [], is_unbounded)
    assert places(walk, schema) == ["properties.many.items"]


def test_a_pair_is_walked_where_both_have_a_part_and_it_has_changed():
    old = mapping(same=BOUNDED, gone=BOUNDED, changed={"type": "array", "items": {"type": "string"}})
    new = mapping(same=dict(BOUNDED), added=BOUNDED, changed={"type": "array", "items": BOUNDED})
    walk = SchemaWalk(lambda node: [node.old])
    assert places(walk, new, old) == ["", "properties.changed", "properties.changed.items"]
    assert walk.find(new, old)[-1][1] == {"type": "string"}


def test_malformed_parts_are_passed_over():
    schema = {"properties": {"a": 1, "b": {"properties": [], "items": [BOUNDED]}}, "additionalProperties": True}
    walk = SchemaWalk(lambda node: [1])
    assert places(walk, schema) == places(walk, schema, mapping(a={}, b={})) == ["", "properties.b"]
