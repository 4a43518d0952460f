"""Seeded templates, held against Go's own template engine, which helm has.

What Go renders from some data must be what we render for the same branches, with the unknowns filled in; and each
branch that Go takes must be in one of the variants that are checked.
"""

import itertools
import json
import os
import random
import subprocess

import pytest

from helpers import program, write
from payload_lint.model.manifest.answers import NO, equal
from payload_lint.model.manifest.placeholders import with_unknowns
from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.resolver import Resolver
from payload_lint.read.templates.syntax import parse
from payload_lint.read.templates.unknowns import MORE, is_unknown
from payload_lint.read.templates.variants import cover
from payload_lint.read.yaml.documents import NEWEST
from payload_lint.read.yaml.plain import decode_plain
from payload_lint.read.yaml.splices import with_splices
from payload_lint.release.facts import Release

SEEDS = int(os.environ.get("FUZZ_SEEDS", "1"))
CASES = 100
RELEASE = Release("4.20")
TESTS = ("DATA.a", "not DATA.b", "and DATA.a DATA.b", "or DATA.b (not DATA.a)", 'eq DATA.mode "x"', 'ne DATA.mode "y"')
TESTS_IN_LOOP = ("$item.lit", "$index", "eq $index 0", "gt $index 0", "$first", "not $first")
JUMPS = ("", "", "{{- if $item.lit }}{{ continue }}{{ end }}\n", "{{- if $item.lit }}{{ break }}{{ end }}\n")


class Writer:
    """Writes one random template, whose data is at DATA."""

    def __init__(self, rng):
        self._rng = rng
        self._numbers = itertools.count()
        self.definitions = ""

    def entries(self, width, depth, tests=TESTS):
        forms = [self._scalar, self._text, self._splice]
        if depth:
            forms += [self._mapping, self._branches, self._branches, self._loop, self._named, self._variable]
        return "".join(self._rng.choice(forms)(width, depth - 1, tests) for _ in range(self._rng.randint(1, 3)))

    def _key(self, width):
        return f"{' ' * width}k{next(self._numbers)}:"

    def _scalar(self, width, depth, tests):
        branch = f"{{{{ if {self._rng.choice(tests)} }}}}p{{{{ else }}}}q{{{{ end }}}}"
        values = ("7", "{{ DATA.word }}", "{{ DATA.word | quote }}", "a-{{ DATA.word }}-b", '{{ "c" }}', branch)
        return f"{self._key(width)} {self._rng.choice((*values, '{{ toJson DATA.map }}'))}\n"

    def _text(self, width, depth, tests):
        return f"{self._key(width)} |-\n{' ' * width}  first\n{{{{ DATA.word | indent {width + 2} }}}}\n"

    def _splice(self, width, depth, tests):
        data, entry = self._rng.choice([("map", "own: 1"), ("words", "- own")])
        own = f"{' ' * (width + 2)}{entry}\n"
        splice = self._rng.choice(
            [
                f"{{{{ toYaml DATA.{data} | indent {width + 2} }}}}\n",
                f"  {{{{- toYaml DATA.{data} | nindent {width + 2} }}}}\n",
            ]
        )
        return f"{self._key(width)}\n" + self._rng.choice([splice, own + splice, splice + own])

    def _mapping(self, width, depth, tests):
        return f"{self._key(width)}\n{self._key(width + 2)} 1\n{self.entries(width + 2, depth, tests)}"

    def _branches(self, width, depth, tests):
        heads = [f"{self._rng.choice(['if', 'if', 'with'])} {self._rng.choice(tests)}"]
        if heads[0].startswith("if"):
            heads += [f"else if {self._rng.choice(tests)}"] * self._rng.randint(0, 1)
        heads += ["else"] * self._rng.randint(0, 1)
        trim = self._rng.choice(["- ", " "])
        return "".join(f"{{{{{trim}{head} }}}}\n{self.entries(width, depth, tests)}" for head in heads) + "{{- end }}\n"

    def _loop(self, width, depth, tests):
        body = self.entries(width + 2, depth, TESTS + TESTS_IN_LOOP)
        return (
            f"{self._key(width)}\n{' ' * width}- own\n"
            "{{- $first := true }}\n{{- range $index, $item := DATA.items }}\n"
            f"{self._rng.choice(JUMPS)}{' ' * width}- name: {{{{ $item.name }}}}\n{body}"
            "{{- $first = false }}\n{{- end }}\n"
        )

    def _named(self, width, depth, tests):
        name = f"NAME-{next(self._numbers)}"
        body = self.entries(width, depth)
        self.definitions += f'{{{{- define "{name}" }}}}\n{body}{{{{- end }}}}\n'
        return f'{{{{- template "{name}" $ }}}}\n'

    def _variable(self, width, depth, tests):
        test = self._rng.choice(tests)
        sets = f'{{{{- $v := "p" }}}}{{{{ if {test} }}}}{{{{ $v = "q" }}}}{{{{ end }}}}\n'
        return f'{sets}{self._key(width)} {{{{ $v }}}}{{{{ if eq $v "q" }}}}r{{{{ end }}}}\n'


def random_case(rng, name):
    writer = Writer(rng)
    text = f"apiVersion: v1\nkind: Lamp\nmetadata:\n  name: {name}\n{writer.entries(0, 3)}{writer.definitions}"
    items = [{"name": f"n{number}", "lit": rng.random() < 0.5} for number in range(rng.randint(0, 2))]
    data = {"a": rng.random() < 0.5, "b": rng.random() < 0.5, "mode": rng.choice("xyz"), "items": items}
    data |= {"word": "amber", "words": ["one", "two"], "map": {"far": "away", "deep": {"er": 1}}}
    return text.replace("DATA", f"$.Values.{name}").replace("NAME", name), data


def assignment_for(name, data):
    values = {key: data[key] for key in ("a", "b", "mode")} | {"items": bool(data["items"])}
    values["items.more"] = len(data["items"]) > 1
    for round_name, item in zip(("item", "item2"), data["items"], strict=False):
        values[f"items.{round_name}.lit"] = item["lit"]
    return {f".Values.{name}.{key}": value for key, value in values.items()}


def value_of(rendering):
    decoded = decode_plain(rendering.output.encode(), NEWEST)
    assert not decoded.problems, rendering.output
    (document,) = with_splices(decoded, rendering, NEWEST).documents
    return with_unknowns(document.value, RELEASE)


def fits(real, ours):
    """Whether filling in the unknowns of our value can give the real one."""
    if is_unknown(ours):
        return ours.may_be_anything or equal(ours, real) is not NO
    if type(real) is not type(ours):
        return False
    if isinstance(ours, dict):
        own_keys = ours.keys() - {MORE}
        has_keys = own_keys <= real.keys() if MORE in ours else own_keys == real.keys()
        return has_keys and all(fits(real[key], ours[key]) for key in own_keys)
    if isinstance(ours, list) and MORE in ours:
        return all(any(fits(other, item) for other in real) for item in ours)
    if isinstance(ours, list):
        return len(real) == len(ours) and all(map(fits, real, ours))
    return real == ours


def rendered_by_helm(cases):
    chart = {f"templates/{name}.yaml": text for name, (text, _) in cases.items()}
    chart["values.yaml"] = json.dumps({name: data for name, (_, data) in cases.items()})
    chart["Chart.yaml"] = "apiVersion: v2\nname: lamp\nversion: 1.0.0\n"
    done = subprocess.run([program("helm"), "template", write("chart", chart)], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
    return {one.value["metadata"]["name"]: one.value for one in decode_plain(done.stdout, NEWEST).documents}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_what_go_renders_is_a_variant(seed):
    rng = random.Random(seed)
    cases = {f"c{number}": random_case(rng, f"c{number}") for number in range(CASES)}
    real = rendered_by_helm(cases)
    assert real.keys() == cases.keys()
    for name, (text, data) in cases.items():
        pieces = Resolver(text, parse(text)).pieces()
        rendering = Rendering(text, pieces, assignment_for(name, data))
        assert fits(real[name], value_of(rendering)), f"{text}\n{data}\n{real[name]}\n{rendering.output}"
        assignments, unchecked = cover(pieces)
        checked = set(unchecked).union(*(Rendering(text, pieces, assignment).taken for assignment in assignments))
        assert {way for way in rendering.taken if way.is_written} <= checked, text
