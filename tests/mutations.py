"""Ways of spoiling a document, for seeded property tests."""

import copy

ODD_VALUES = [
    None, True, False, 0, -1, 7, 70000, 2**40, 1.5,
    "", " ", "true", "x", "Not A Name", "a,b+c", "-", "/", "*", "%", "{{", "²", "é\u202e\x1b[0m\n", "x" * 300,
    [], {}, [None], [[]], [{}], ["x"], [7], {"a": None}, {"a": {"b": [1]}}, {"name": "x"},
]  # fmt: skip


def paths(value, path=()):
    """The path of every key and item."""
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        yield (*path, step)
        yield from paths(child, (*path, step))


def parent_of(value, path):
    for step in path[:-1]:
        value = value[step]
    return value


def replaced(value, path, new):
    result = copy.deepcopy(value)
    parent_of(result, path)[path[-1]] = copy.deepcopy(new)
    return result


def mutate(value, rng, allowed=lambda path: True):
    """A copy with one value replaced, altered or repeated, or one key dropped or misspelt."""
    result = copy.deepcopy(value)
    path = rng.choice([path for path in paths(result) if allowed(path)])
    parent, step, choice = parent_of(result, path), path[-1], rng.random()
    if choice < 0.2:
        del parent[step]
    elif choice < 0.35 and isinstance(step, str):
        parent[rng.choice([step + "x", step.capitalize(), step[:-1] or "x"])] = parent.pop(step)
    elif choice < 0.4 and isinstance(step, int):
        parent.append(copy.deepcopy(parent[step]))
    elif choice < 0.65 and isinstance(parent[step], str):
        parent[step] = rng.choice([str.upper, str.lower, "{}_".format, "{}x".format])(parent[step])
    else:
        parent[step] = copy.deepcopy(rng.choice(ODD_VALUES))
    return result


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
TOWER = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [[[[*a{n - 1}]]]]\n" for n in range(1, 99))
EXCESSES = {
    "flow": ("a: " + "[" * 100_000, "deeper than 200"),
    "block": ("- " * 100_000 + "x", "deeper than 200"),
    "json": ('{"a":' * 100_000, "deeper than 200"),
    "shallow-json": ('{"a":' * 201 + "1" + "}" * 201, "deeper than 200"),
    "aliases": (LAUGHS, "aliases expand"),
    "alias-depth": (TOWER, "deeper than 200"),
    "long-alias": (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]\n", "aliases expand"),
}
