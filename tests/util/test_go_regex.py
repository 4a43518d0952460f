"""Regular expressions as Go reads them."""

import random
import re

from payload_lint.util.go_regex import compiled_regex, is_plain


def test_go_and_python_read_a_plain_pattern_alike():
    rng = random.Random(1)
    patterns = {"".join(rng.choices("aé_1|:/-.*+?()[\\", k=rng.randrange(7))) for _ in range(20_000)}
    plain = sorted(filter(is_plain, patterns))
    assert len(plain) > 500 and any("(" in pattern for pattern in plain)
    for pattern in plain:
        by_go = compiled_regex(pattern)
        assert not isinstance(by_go, str), pattern
        assert bool(by_go.fullmatch("")) == bool(re.fullmatch(pattern, "")), pattern


def test_groups_on_which_python_could_backtrack_for_ever_are_not_plain():
    assert not is_plain("(|)" * 60 + "a")
