"""Everything that `payload_lint` offered in a release keeps working."""

import inspect

import pytest

import payload_lint
from helpers import ROOT, findings, load, write_payload
from payload_lint.engine.running import registry
from samples import BROKEN

# What each release offered. These files never change.
RELEASED = sorted(
    {line for name in ("08bbc7d", "59000c9") for line in (ROOT / f"testdata/api/{name}.txt").read_text().splitlines()}
)


@pytest.fixture(scope="module")
def instances():
    payload = load(ROOT / "testdata/example/manifests")
    manifest = payload.live[0]
    return {
        "Payload": payload,
        "Manifest": manifest,
        "Field": manifest.title,
        "Source": payload_lint.first_document(manifest.file),
        "SourceFile": manifest.file,
        "ImageReferences": payload.image_references(in_repo=True),
        "Release": payload.release,
    }


@pytest.mark.parametrize("line", RELEASED)
def test_a_released_name_takes_its_released_arguments(line, instances):
    path, _, parameters = line.removesuffix(")").partition("(")
    first, *members = path.split(".")
    assert first in payload_lint.__all__
    value = instances[first] if members and first in instances else getattr(payload_lint, first)
    for member in members:
        value = getattr(value, member)
    if not parameters:
        return
    wrappers = (value, value.__new__, value.__init__)
    new_names = next((wrapper.new_names for wrapper in wrappers if hasattr(wrapper, "new_names")), {})
    now = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
    old = parameters.split(", ")
    renamed = list(dict.fromkeys(new_names.get(name.strip("*="), name.strip("*=")) for name in old))
    assert [p.name for p in now[: len(renamed)]] == renamed
    required = [p for p in now if p.default is p.empty]
    assert len(required) <= sum(not name.endswith("=") for name in old)


def test_the_flags_of_a_file_follow_its_origin():
    file = payload_lint.SourceFile("a.yaml", in_repo=True)
    own = file.replace(from_cvo=True)
    assert (file.in_repo, file.from_cvo, own.in_repo, own.from_cvo) == (True, False, True, True)
    assert (own.origin.form, own.replace(in_repo=False).origin.form) == ("source", "built")


def test_a_rule_written_with_the_old_names_still_works(monkeypatch):
    from payload_lint import Finding, Gap, Spot, rule

    @rule("old", level="error", blocks=False)
    def old(payload):
        (gap,) = payload.gaps
        manifest = gap.need.manifest
        assert isinstance(gap, Gap) and not (gap.someday or manifest.dormant or manifest.parked or payload.flaws)
        offered = payload.supply.offered(gap.need.target)
        assert payload.space.witness([manifest.condition], offered, someday=False) == gap.witness
        assert manifest in payload.world and payload.together(manifest) and not payload.deadlocks("install")
        finding = Finding(Spot(manifest.file, 2), "old", "", "warning", subject="one")._replace(subject="two")
        assert finding.subject == finding.fingerprint == "two"
        yield finding

    monkeypatch.setattr(registry, "usual_rules", lambda: {"old": old})
    (finding,) = findings(write_payload("p", BROKEN))
    assert (old.level, finding["severity"], finding["line"], finding["code"]) == ("error", "warning", 2, None)
