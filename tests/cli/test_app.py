"""Flags, exit codes and bad input."""

import os
import subprocess

import pytest

from helpers import PROGRAM, cli, findings, namespace, obj, refusal, write, write_payload
from samples import BROKEN


@pytest.mark.parametrize(
    ("flags", "code"), [((), 1), (("--fail-on", "never"), 0), (("--ignore", "needs"), 0), (("--select", "syntax"), 0)]
)
@pytest.mark.parametrize("form", ["text", "json", "sarif", "junit", "github", "html"])
def test_the_format_never_changes_the_exit_code(flags, code, form):
    assert cli(write_payload("p", BROKEN), "--format", form, *flags).code == code


def test_check_is_implied_and_levels_fail_on_request():
    write_payload("p", [obj("ClusterRole", "r", colour="amber")])
    assert cli("p") == cli("check", "p") == cli("--fail-on", "error", "p")
    assert [cli("p", "--fail-on", level).code for level in ("error", "warning", "note")] == [0, 1, 1]
    assert cli("--version").out.startswith("payload-lint 1.")
    assert all(
        "Example" in cli(command, "--help").out for command in ("check", "plan", "why", "explain", "init", "index")
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("nowhere", "nowhere: no such file"),
        ("empty", "empty: no manifests found"),
        ("", "no manifests found"),
        ("p empty", "cannot be linted with other paths"),
        ("p --release four", "is not a release"),
        ("p --select missing-capabilty", 'did you mean "missing-capability"'),
        ("p --fail-on fatal", "fatal"),
        ("p --output pdf=a", "is not FORMAT=FILE"),
        ("p --overrides junk.yaml", "junk.yaml: the file has no spec.overrides; expected a ClusterVersion"),
        ("p --overrides nowhere", "nowhere: cannot read the file"),
        ("p --overrides empty", "empty: cannot read the file"),
        ("p --install-config junk.yaml", "not an install config"),
        ("p --index junk.yaml", "not a release index"),
        ("p --baseline junk.yaml", 'unknown key "colour"'),
        ("p --previous nowhere", "not a directory"),
        ("p --payload p", "is a payload itself"),
        ("p --only-component lump", 'did you mean "lamp"'),
        ("p --unsafe-fixes", "goes with --fix"),
        ("plan p --capabilities console", 'did you mean "Console"'),
        ("plan p --profile big", "no profile"),
        ("explain nothing", "is not a rule"),
        ("why lamp p", "is not KIND/NAME"),
        ("index .", "needs a whole payload"),
    ],
)
def test_bad_input(arguments, words):
    write_payload("p", BROKEN)
    write(".", {"junk.yaml": "colour: blue\n"})
    os.mkdir("empty")
    assert words in refusal(*arguments.split())


def test_broken_files_do_not_stop_the_rest():
    write_payload("p", {"0000_50_a_1.yaml": BROKEN, "0000_50_a_2.yaml": "a: [\n"})
    os.mkfifo("p/0000_50_a_3.yaml")
    os.mkdir("p/0000_50_a_4.yaml")
    os.symlink("gone", "p/0000_50_a_5.yaml")
    with open("p/0000_50_a_6.yaml", "wb") as stream:
        stream.truncate(40 << 20)
    found = findings("p")
    assert [f["rule"] for f in found] == ["missing-capability", "unloadable", "unloadable", "unloadable"]
    assert "which does not exist" in found[2]["message"] and "larger than 32 MB" in found[3]["message"]


def test_an_unknown_release_is_linted_as_the_nearest():
    outcome = cli(write_payload("p", [namespace()], "4.23"))
    assert "using the data of 5.0" in outcome.err and "release 4.23 with the data of 5.0" in outcome.out


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("pl", "plan"),
        ("--fail", "--fail-on"),
        ("--select needs,missing-c", "needs,missing-capability"),
        ("explain unl", "unloadable"),
    ],
)
def test_completion(line, wanted):
    environment = {
        "_PAYLOAD_LINT_COMPLETE": "complete_bash",
        "COMP_WORDS": f"payload-lint {line}",
        "COMP_CWORD": str(len(line.split())),
    }
    assert (
        wanted in subprocess.run(PROGRAM, env=os.environ | environment, capture_output=True, text=True).stdout.split()
    )
