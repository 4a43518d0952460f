"""Seeded schemas for CRDs, with defaults, choices, nulls, formats and rules, and values that nearly fit them."""

from payload_lint.model.schema.keywords import LIST_TYPE, MAP_KEYS, OPEN

UUID = "123e4567-e89b-42d3-a456-426614174000"
# For each format, a text that has it, and then some that are near to that.
TEXTS = {
    "": ["dim", "bright", "", "Dim", "é", "a-b.c"],
    "ipv4": ["10.0.0.1", "010.0.0.1", "10.0.0", "::ffff:1.2.3.4", "256.0.0.1", "lamp.example.com"],
    "ipv6": ["fe80::1", "::00001", "::ffff:1.2.3.04", "fe80::1%a", "10.0.0.1"],
    "cidr": ["10.0.0.0/8", "10.0.0.1/08", "::/129", "10.0.0.0", "fe80::/10"],
    "hostname": ["lamp.example.com", "desk-lamp", "a-lamp", "10.0.0.1", "lamp.", "a_b.com", "é.example", "a.b"],
    "uri": ["https://a/b", "/a", "a/b", "https://{a}/", "https://a]/", "a:b c", "/%zz", "https://a:b/", "https://[a]/"],
    "email": ["a@b.c", "A <a@b>", "a@b@c", "a b@c", "lamp"],
    "mac": ["00:00:5e:00:53:01", "00-00-5e-00-53-01", "00:00:5e:00:53:01:02", "0000.5e00.5301", "00:00"],
    "uuid": [UUID, UUID.replace("-", ""), UUID.upper(), UUID[1:]],
    "uuid4": [UUID, UUID.replace("-4", "-1"), UUID.replace("-a", "-1")],
    "byte": ["aGk=", "", "aGk", "aGk=\n", "-_8=", "+/8="],
    "date": ["2030-01-31", "2030-02-30", "0000-02-29", "2030-1-31", "20300131"],
    "date-time": ["2030-01-31T12:00:00Z", "2030-01-31t12:00:00,5z", "2030-01-31T12:00:00", "2030-02-30T12:00:00Z"],
    "duration": ["90m", "3d", "1 week", "0", "5", "2 lamps", "1.h", "-1.5h", "1y"],
    "hexcolor": ["#fff", "ffffff", "#ffff"],
    "rgbcolor": ["rgb(0, 105,255)", "rgb(0,0,256)", "rgb(0,0,01)"],
    "isbn": ["0-306-40615-2", "0306406153", "12"],
    "k8s-short-name": ["lamp", "Lamp"],
    "lumens": ["dim", ""],
}
NUMBERS = [0, 1, 2, 3, 4, 6, -1, 2.0, 0.3, 0.29, 0.35, 0.5, 1.5, 4.5, 2**31, 1e10]
STRAY_VALUES = [None, None, None, True, 1, 1.5, "dim", [], [1, 2], {}, {"stray": 1}]
NAMES = ["a", "b", "c", "d"]
OBJECT_RULES = ["has(self.a) || has(self.b)", "has(self.a) == has(self.c)", "!has(self.b)", "self.?c.hasValue()"]
LIST_RULES = ["size(self + self) <= 2", "size(self) != 1", "self.all(item, item in self)"]
TEXT_RULES = ["!isURL(self)", "isURL(self)", "self != 'dim'", "!isIP(self)"]


def random_schema(rng, depth):
    """Any schema. It may have a default, which may not fit it."""
    makers = [_text, _text, _number, _integer, _either, _flag, _anything]
    if depth > 0:
        makers += [random_object] * 3 + [_list, _list, _map]
    schema = rng.choice(makers)(rng, depth - 1)
    if rng.random() < 0.2:
        schema["nullable"] = True
    if rng.random() < 0.3:
        schema["default"] = random_value(schema, rng, slips=0)
    return schema


def random_object(rng, depth):
    fields = {name: random_schema(rng, depth) for name in NAMES}
    schema = {"type": "object", "properties": fields}
    schema |= _some_of(rng, 0.15, required=rng.sample(NAMES, 1), minProperties=2, maxProperties=3, **{OPEN: True})
    if rng.random() < 0.4:
        junctor = rng.choice(["oneOf", "oneOf", "anyOf", "allOf", "not"])
        branches = [_branch(fields, rng), _branch(fields, rng)]
        schema[junctor] = branches[0] if junctor == "not" else branches
    if all("type" in field for field in fields.values()):
        schema |= _some_rule(OBJECT_RULES, rng)
    return schema


def _branch(fields, rng):
    name = rng.choice(NAMES)
    value = random_value(fields[name], rng, slips=0)
    if rng.random() < 0.4 or isinstance(value, dict | list | None):
        return {"required": [name]}
    return {"properties": {name: {"enum": [value]}}}


def _text(rng, _):
    name = rng.choice(["", "", "", *TEXTS])
    schema = {"type": "string", "maxLength": 60}
    if name:
        return schema | {"format": name}
    if rng.random() < 0.3:
        return schema | {rng.choice(["oneOf", "anyOf"]): [{"format": one} for one in rng.sample(list(TEXTS)[1:], 2)]}
    return schema | _some_of(rng, 0.25, enum=["dim", "bright"], pattern="^[a-z]") | _some_rule(TEXT_RULES, rng)


def _number(rng, _):
    limits = {"minimum": rng.choice([0.5, 1]), "maximum": 4.5, "multipleOf": rng.choice([0.1, 0.01, 1.5, 2])}
    return {"type": "number"} | _some_of(rng, 0.35, **limits) | _some_of(rng, 0.1, enum=[1, 4, 0.5])


def _integer(rng, _):
    schema = {"type": "integer"} | _some_of(rng, 0.25, minimum=1, maximum=4, multipleOf=2, format="int32")
    return schema | ({"exclusiveMaximum": True} if "maximum" in schema and rng.random() < 0.5 else {})


def _either(rng, _):
    forms = [{}, {"type": "string"}, {"type": "integer"}, {"anyOf": [{"type": "integer"}, {"type": "string"}]}]
    return {"x-kubernetes-int-or-string": True} | rng.choice(forms) | _some_of(rng, 0.3, pattern="^d", minimum=1)


def _flag(*_):
    return {"type": "boolean"}


def _anything(*_):
    return {OPEN: True}


def _list(rng, depth):
    schema = {"type": "array", "maxItems": 3}
    form = rng.choice(["atomic", "set", "map"])
    if form == "atomic":
        return schema | {"items": random_schema(rng, depth)} | _some_of(rng, 0.2, minItems=1)
    items = {"type": "string", "maxLength": 60}
    if form == "map":
        items = {"type": "object", "properties": {"a": items | {"default": "dim"}, "b": random_schema(rng, 0)}}
        schema[MAP_KEYS] = ["a"]
    return schema | {"items": items, LIST_TYPE: form} | _some_rule(LIST_RULES, rng)


def _map(rng, depth):
    return {"type": "object", "maxProperties": 2, "additionalProperties": random_schema(rng, depth)}


def _some_of(rng, chance, **keywords):
    return {keyword: rule for keyword, rule in keywords.items() if rng.random() < chance}


def _some_rule(rules, rng):
    return {"x-kubernetes-validations": [{"rule": rng.choice(rules)}]} if rng.random() < 0.25 else {}


def random_value(schema, rng, slips):
    """A value of the schema's types. `slips` is the chance that a part is of any type, null, or near to a valid one."""
    if rng.random() < slips:
        return rng.choice(STRAY_VALUES)
    is_careless = rng.random() < 4 * slips
    if "enum" in schema and not is_careless:
        return rng.choice(schema["enum"])
    kind = rng.choice(["string", "integer"]) if "x-kubernetes-int-or-string" in schema else schema.get("type")
    if kind == "object":
        fields = schema.get("properties") or dict.fromkeys(NAMES[:2], schema["additionalProperties"])
        names = [name for name in fields if rng.random() < 0.5 or name in schema.get("required", ())]
        return {name: random_value(fields[name], rng, slips) for name in names}
    if kind == "array":
        return [random_value(schema["items"], rng, slips) for _ in range(rng.randint(0, 2))]
    if kind == "string":
        formatted = rng.choice(schema.get("oneOf") or schema.get("anyOf") or [schema])
        texts = TEXTS[formatted.get("format", "")]
        return rng.choice([*texts, *TEXTS["uri"][:4]]) if is_careless else texts[0]
    if kind in ("number", "integer"):
        return rng.choice(NUMBERS) if is_careless else 2
    return rng.choice([True, False])
