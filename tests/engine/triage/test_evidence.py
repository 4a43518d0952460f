"""How evidence sets the level and the wording of a finding, and what it blocks."""

import pytest

import payload_lint
from helpers import in_component, in_payload, obj, summary, write
from payload_lint import Code, Finding, rule
from payload_lint.engine.running import registry
from samples import NO_PROFILE, account

HANGS = 'the install will never finish: "where there is a will there" not found'


@pytest.fixture
def report(monkeypatch):
    """Lints an account with a rule that yields one finding, made with the given keywords."""

    def run(notes=None, **keywords):
        codes = {"hang": Code("It hangs.", blocks="installs"), "hint": Code("A hint.", "note")}

        @rule("mine", "error", codes=codes)
        def mine(payload):
            yield Finding(payload.live[0].title, "it will be applied", effect=HANGS, **{"code": "hang"} | keywords)

        monkeypatch.setattr(registry, "all_rules", lambda: {"mine": mine})
        (finding,) = payload_lint.lint(write("m", [account(notes)])).findings
        return finding

    return run


def test_proof_keeps_the_level_and_the_wording(report):
    finding = report()
    assert (finding.severity, finding.blocks, finding.effect) == ("error", "installs", HANGS)
    assert (finding.assumes, finding.would_block) == (None, "nothing")


@pytest.mark.parametrize(("evidence", "word"), [("index", "index"), ("guess", "outside"), ("excluded", "today none")])
def test_anything_less_is_a_warning_that_says_what_it_assumes(report, evidence, word):
    finding = report(evidence=evidence)
    assert (finding.severity, finding.blocks, finding.would_block) == ("warning", "nothing", "installs")
    assert (finding.message, finding.effect) == ("it will be applied", HANGS) and word in finding.assumes
    hint = report(evidence=evidence, code="hint")
    assert (hint.severity, hint.would_block) == ("note", "nothing")


def test_a_proven_fault_that_no_cluster_gets_is_an_error_that_blocks_nothing(report):
    finding = report(NO_PROFILE)
    assert (finding.severity, finding.blocks, finding.would_block) == ("error", "nothing", "installs")


@pytest.mark.parametrize(
    "keywords", [{"code": "other"}, {"evidence": "hunch"}, {"blocks": True}, {"severity": "fatal"}]
)
def test_a_malformed_finding_is_the_rules_crash(report, keywords):
    with pytest.raises(payload_lint.LintError, match="malformed finding"):
        report(**keywords)


@pytest.mark.parametrize(("level", "shown", "notices"), [("error", "warning", 1), ("note", "note", 0)])
def test_the_config_lowers_a_guess_and_never_raises_it(level, shown, notices):
    write(".", {".payload-lint.yaml": f"rules: {{missing-dependency: {level}}}"})
    assert in_component([account()]) == [f"{shown} missing-dependency[namespace] lamp"]
    assert len(summary()["notices"]) == notices


@pytest.mark.parametrize(("release", "level"), [("5.0", "error"), ("5.9", "warning")])
def test_an_annotation_that_a_later_release_may_select_by_is_short_of_proof(release, level):
    twins = [
        obj("ConfigMap", "a", {"release.openshift.io/topology": name}, data={"a": name}) for name in ("one", "two")
    ]
    assert in_payload(twins, release, "--select", "duplicate-object") == [f"{level} duplicate-object[different] a"]
