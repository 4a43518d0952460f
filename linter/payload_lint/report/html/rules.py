"""The explanation of each rule that has a finding."""

import re

from payload_lint.engine.result import Result
from payload_lint.engine.rule import Rule
from payload_lint.report.html.markup import Content, Markup, tag, with_code


def section(result: Result) -> Content:
    rules = {diagnostic.rule.name: diagnostic.rule for diagnostic in result.findings}
    return [_rule(rule) for _, rule in sorted(rules.items())] or tag("p", "No rule has a finding.")


def _rule(rule: Rule) -> Markup:
    parts = re.split(r"(?s)```\w*\n(.*?)```", rule.documentation.partition("\n\n")[2])
    body = (
        _example(part) if number % 2 else map(_paragraph, filter(str.strip, part.split("\n\n")))
        for number, part in enumerate(parts)
    )
    heading = tag("summary", tag("code", rule.name), tag("span", with_code(rule.summary), class_="message"))
    return tag("details", heading, tag("div", body), id=f"rule-{rule.name}", class_="rule")


def _paragraph(text: str) -> Markup:
    return tag("p", with_code(" ".join(text.split())))


def _example(text: str) -> Markup:
    kinds = {"-": "del", "+": "ins"}
    return tag("pre", ([tag(kinds.get(line[:1], "span"), line), Markup("\n")] for line in text.splitlines()))
