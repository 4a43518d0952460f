"""Running rules."""

from helpers import cli, write_payload
from payload_lint.engine.rule import Rule
from payload_lint.engine.running import registry
from samples import BROKEN


def test_a_crashing_rule_is_named_and_the_others_run(monkeypatch):
    rules = {
        "faulty": Rule("faulty", "error", lambda payload: [1 / 0], family="mine"),
        "sloppy": Rule("sloppy", "error", lambda payload: ["text"], family="mine"),
    }
    monkeypatch.setattr(registry, "all_rules", lambda known=registry.all_rules(): rules | known)  # noqa: B008
    outcome = cli(write_payload("p", BROKEN))
    assert outcome.code == 2 and "missing-capability" in outcome.out
    assert 'the rule "faulty" crashed: ZeroDivisionError' in outcome.err and 'the rule "sloppy" crashed' in outcome.err
