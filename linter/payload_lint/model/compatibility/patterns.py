"""Strings that match a regular expression. Python's parser reads it, so callers check each string with RE2."""

import random
import re
import string
import warnings
from functools import lru_cache
from importlib import import_module
from typing import Any

_parser = import_module("re._parser")

_SAMPLES = 60
_LONGEST = 2000
_CHARACTERS = string.ascii_letters + string.digits + string.punctuation + " "
_CATEGORIES = {"CATEGORY_DIGIT": r"\d", "CATEGORY_WORD": r"\w", "CATEGORY_SPACE": r"\s"}
_CATEGORIES |= {name.replace("_", "_NOT_"): text.upper() for name, text in _CATEGORIES.items()}


@lru_cache(maxsize=256)
def _parsed(pattern: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of sets such as [[:alpha:]], whose samples then fail the caller's check
        try:
            return _parser.parse(pattern)
        except (re.error, OverflowError, RecursionError):
            return None


def lengths(pattern: str) -> tuple[float, float]:
    """The least and the greatest length of a string in which the pattern is found."""
    parsed = _parsed(pattern)
    if not parsed:
        return 0, float("inf")
    least, most = parsed.getwidth()
    is_anchored = str(parsed[0][0]) == str(parsed[-1][0]) == "AT"
    return least, most if is_anchored else float("inf")


def samples(pattern: str) -> list[str]:
    """The same ones each time, the shortest first."""
    parsed = _parsed(pattern)
    if not parsed or parsed.getwidth()[0] > _LONGEST:
        return []
    chance = random.Random(0)
    found = dict.fromkeys(_sample(parsed, chance) for _ in range(_SAMPLES))
    return sorted(found, key=len)


def _sample(sequence: Any, chance: random.Random) -> str:
    return "".join(_sample_part(str(operator), argument, chance) for operator, argument in sequence)


def _sample_part(operator: str, argument: Any, chance: random.Random) -> str:
    if operator == "LITERAL":
        return chr(argument)
    if operator in ("ANY", "NOT_LITERAL"):
        return chance.choice(_CHARACTERS)
    if operator == "IN":
        return chance.choice([character for character in _CHARACTERS if _is_in(character, argument)] or [""])
    if operator == "BRANCH":
        return _sample(chance.choice(argument[1]), chance)
    if operator == "SUBPATTERN":
        return _sample(argument[-1], chance)
    if operator in ("MAX_REPEAT", "MIN_REPEAT"):
        least, most, item = argument
        return _sample_repeat(least, most, item, chance)
    return ""


def _sample_repeat(least: int, most: int, item: Any, chance: random.Random) -> str:
    counts = [least, min(least + 1, most), min(least + 2, most)]
    if most * item.getwidth()[1] <= _LONGEST:
        counts.append(most)
    text = ""
    for _ in range(min(chance.choice(counts), _LONGEST)):
        if len(text) <= _LONGEST:
            text += _sample(item, chance)
    return text


def _is_in(character: str, members: Any) -> bool:
    is_negated = str(members[0][0]) == "NEGATE"
    return is_negated != any(_is_member(character, str(operator), argument) for operator, argument in members)


def _is_member(character: str, operator: str, argument: Any) -> bool:
    if operator == "RANGE":
        return bool(argument[0] <= ord(character) <= argument[1])
    if operator == "CATEGORY":
        return bool(re.match(_CATEGORIES[str(argument)], character))
    return operator == "LITERAL" and chr(argument) == character
