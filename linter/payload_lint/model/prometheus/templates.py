"""Checks the Go templates in an alert's labels and annotations, as far as Prometheus does when it loads them."""

import re
from collections.abc import Iterator

from payload_lint.model.prometheus.tokens import STRING, unquoted
from payload_lint.release.facts import Release
from payload_lint.util.wording import did_you_mean

ACTION = re.compile(rf"\{{\{{(?:-\s)?(/\*.*?\*/|(?:{STRING}|[^\"'`])*?)(?:\s-)?\}}\}}", re.DOTALL)
_WORD = re.compile(rf"{STRING}|[-+]?\.?[0-9][\w.+-]*+|(?:\$\w*+|[^\W\d]\w*+|(?=\.\w))(?:\.[^\W\d]\w*+)*+|:=|\S")
_PREDEFINED = ("$", "$labels", "$externalLabels", "$externalURL", "$value")
_OPENERS = ("if", "range", "with", "define", "block")
_KEYWORDS = (*_OPENERS, "else", "end", "template", "break", "continue", "nil", "true", "false")


class TemplateError(ValueError):
    """It `may_be_new` if it is about a function that a later Prometheus could have."""

    def __init__(self, message: str, may_be_new: bool = False) -> None:
        self.message, self.may_be_new = message, may_be_new


def template_error(text: str, release: Release) -> TemplateError | None:
    """Why Go would not parse a template, if it would not."""
    scopes = [set(_PREDEFINED)]
    try:
        for action in _actions(text):
            _check(action, scopes, release)
    except ValueError as error:
        return error if isinstance(error, TemplateError) else TemplateError(str(error))
    return TemplateError('a block has no "end"') if len(scopes) > 1 else None


def _actions(text: str) -> Iterator[str]:
    done = 0
    while (start := text.find("{{", done)) >= 0:
        if not (match := ACTION.match(text, start)):
            raise ValueError('"{{" is never closed, or a quote in it is not')
        if not match[1].startswith("/*"):
            yield match[1]
        done = match.end()


def _check(action: str, scopes: list[set[str]], release: Release) -> None:
    matches = list(_WORD.finditer(action))
    words = [match[0] for match in matches if match[0]]
    if not words or words[-1] in (*_OPENERS, ":=", "=") or words[0] == "|":
        raise ValueError("an action lacks its value")
    if words.count("(") != words.count(")"):
        raise ValueError("its parentheses do not match")
    if words[0] in ("end", "else") and len(scopes) == 1:
        raise ValueError(f'"{words[0]}" has no block to belong to')
    if words[0] == "end":
        scopes.pop()
    elif words[0] in _OPENERS:
        scopes.append(set())
    for sign in (sign for sign in (":=", "=") if sign in words):
        scopes[-1].update(words[: words.index(sign)])
    for match in (match for match in matches if match[0]):
        _check_word(match[0], action[match.end() : match.end() + 1], scopes, release)
        if match[0] == "," and ":=" not in words and "=" not in words:
            raise ValueError("its arguments are separated by blanks, not by commas")


def _check_word(word: str, after: str, scopes: list[set[str]], release: Release) -> None:
    name, functions = word.partition(".")[0], release.names("prometheus/template_functions")
    if word[0] in "\"'`":
        if len(unquoted(word)) != 1 and word[0] == "'":
            raise ValueError(f"{word} is in single quotes, which hold one character")
    elif word[0] == "$" and not any(name in scope for scope in scopes):
        raise ValueError(f"the variable {name} is not defined{did_you_mean(name, set().union(*scopes))}")
    elif (word[0].isalpha() or word[0] == "_") and name not in _KEYWORDS and name not in functions:
        hint = did_you_mean(name, functions)
        raise TemplateError(f'the function "{name}" is not defined{hint}', may_be_new=not hint and "." not in word)
    elif len(word) == 1 and not word.isalnum() and word not in "$.|(),=_":
        raise ValueError(f'"{word}" has no meaning in a template')
    if (
        word not in ("(", "|", ",", ":=", "=")
        and after
        and not after.isspace()
        and after not in "|),:="
        and (word, after) != (")", ".")
    ):
        raise ValueError(f'"{word}" is followed by "{after}"')
