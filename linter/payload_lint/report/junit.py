"""JUnit XML for Prow: one test case for each rule, so that names are stable and passes are on record."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from payload_lint.engine.result import Result
from payload_lint.report.common import details, location_words, printable
from payload_lint.util.wording import counted

ARTIFACT_NAME = "junit_payload-lint.xml"  # Prow picks up junit*.xml


def render(result: Result) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="payload-lint")
    for rule in [*result.ran, *result.skipped]:
        case = SubElement(
            suite, "testcase", name=f"[payload-lint] {rule.name}", classname=f"payload-lint.{rule.family}", time="0"
        )
        findings = [diagnostic for diagnostic in result.findings if diagnostic.rule.name == rule.name]
        text = "\n\n".join(
            f"{printable(location_words(p.location))}: {p.severity}: {details(p, result)}" for p in findings
        )
        if rule.name in result.crashes:
            SubElement(case, "error", message=printable(f"the rule crashed: {result.crashes[rule.name]}"))
        elif rule in result.skipped:
            SubElement(case, "skipped", message=f"needs --{rule.requires}")
        elif failing := sum(map(result.fails, findings)):
            SubElement(case, "failure", message=counted(failing, "finding")).text = text
        elif findings:
            SubElement(case, "system-out").text = text
    for name, path in {"tests": "*", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}.items():
        suite.set(name, str(len(suite.findall(path))))
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode") + "\n"
