"""Who applies a manifest decides which rules see it, and whether the CVO's view has it."""

import pytest

from helpers import GONE, load, namespace, obj, write
from payload_lint import Finding, Manifest, Payload, rule
from payload_lint.engine.running.execution import run_rules
from payload_lint.model.manifest.loading import Loaded
from payload_lint.read.files.origin import Origin
from payload_lint.read.files.source import SourceFile


@pytest.fixture
def payload():
    """A Namespace for the CVO, and an operand in it that has the CVO's annotation for deleting."""
    own = load(write("manifests", [namespace()]))
    file = SourceFile("bindata/a.yaml", origin=Origin("operand", "source"))
    operand = Manifest(file, 0, obj("ConfigMap", "operand", GONE), release=own.release, order=10**6)
    return Payload(own.solver, [*own.files, file], Loaded([*own.manifests, operand], []), [], False)


def names(manifests):
    return [manifest.name for manifest in manifests]


def test_an_operand_is_among_the_objects_and_outside_the_cvos_view(payload):
    assert names(payload.live) == ["openshift-lamp", "operand"] and payload.find_cluster(*payload.live)
    assert (names(payload.cvo.manifests), payload.tombstones) == (["openshift-lamp"], [])
    (stage,) = payload.cvo.graphs["update"].stages
    assert [names(node.manifests) for node in stage] == [["openshift-lamp"]]


@pytest.mark.parametrize(
    ("declared", "seen"),
    [({}, ["openshift-lamp"]), ({"origins": ["payload", "operand"]}, ["openshift-lamp", "operand"])],
)
def test_a_rule_sees_operands_only_if_it_says_so(payload, declared, seen):
    @rule("all", "note", **declared)
    def everything(payload):
        for manifest in payload.with_index:
            yield Finding(manifest.title, manifest.name)

    crashes = {}
    diagnostics = run_rules(payload, [everything], crashes)
    assert ([diagnostic.finding.message for diagnostic in diagnostics], crashes) == (seen, {})


def test_each_source_of_manifests_has_its_origin():
    payload = load(write("manifests", [namespace()]))
    assert {manifest.origin for manifest in payload.with_index} == {
        Origin("payload", "source", "component"),
        Origin("payload", "index", "component"),
        Origin("payload", "index", "cvo"),
    }
