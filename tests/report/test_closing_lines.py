"""What the closing lines say, and how a narrowed run counts."""

from helpers import NS, cli, commit_all, findings, namespace, obj, write, write_payload

STRAYS = {
    f"0000_50_{component}_0.yaml": [obj("ClusterRole", f"{component}-{n}", namespace=NS) for n in range(3)]
    for component in ("lamp", "shade")
}


def test_a_clean_run_is_two_short_lines():
    write("manifests", [namespace()])
    lines = cli("--release", "4.20").out.splitlines()
    assert len(lines) == 2 and lines[1].startswith("No findings.") and max(map(len, lines)) <= 120


def test_a_narrowed_run_counts_as_the_full_one_and_names_itself():
    assert [finding["component"] for finding in findings(write_payload("p", STRAYS))] == ["lamp", "shade"]
    text = cli("p", "--only-component", "lamp").out
    assert "Only: lamp." in text and "Not shown: 1 of other components." in text
    assert "only lamp: payload-lint</title>" in cli("p", "--only-component", "lamp", "--format", "html").out


def test_the_other_side_is_named():
    write("manifests", [namespace()])
    commit_all()
    assert "New since: HEAD." in cli("--since", "HEAD").out


def test_markdown_keeps_text_as_text():
    text = cli(write_payload("p", [obj("ClusterRole", "r", **{"@all<b>[x](y)": 1})]), "--format", "markdown").out
    assert "#### Warnings (1)" in text and "`unknown-field[" in text
    assert "<b>" not in "".join(text.split("`")[::2])


def test_explain_takes_a_code_as_it_is_printed():
    page = cli("explain", "missing-capability").out
    assert (
        cli("explain", "missing-capability[namespace]").out == cli("explain", "error[missing-capability]").out == page
    )
