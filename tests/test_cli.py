"""Commands, flags, exit codes and bad input."""

import json
import os
import signal
import subprocess

import pytest

from helpers import (
    CAPABILITY,
    CREATE_ONLY,
    FEATURE_GATE,
    FEATURE_SET,
    NS,
    PROGRAM,
    brief,
    cli,
    cluster_operator,
    deployment,
    findings,
    namespace,
    obj,
    program,
    refusal,
    write,
    write_payload,
)
from payload_lint.engine import registry
from payload_lint.engine.rule import Rule

CONSOLE = {CAPABILITY: "Console"}
BROKEN = [namespace(CONSOLE), obj("ServiceAccount", "lamp")]
ENTRY = {"group": "", "kind": "ConfigMap", "namespace": NS, "name": "settings", "unmanaged": True}
VERSION = {"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "spec": {"overrides": [ENTRY]}}


@pytest.mark.parametrize(
    ("flags", "code"), [((), 1), (("--fail-on", "never"), 0), (("--ignore", "needs"), 0), (("--select", "syntax"), 0)]
)
@pytest.mark.parametrize("form", ["text", "json", "sarif", "junit", "github", "html"])
def test_the_format_never_changes_the_exit_code(flags, code, form):
    assert cli(write_payload("p", BROKEN), "--format", form, *flags).code == code


def test_check_is_implied_and_levels_fail_on_request():
    write_payload("p", [obj("ClusterRole", "r", namespace="default")])
    assert cli("p") == cli("check", "p") == cli("--fail-on", "error", "p")
    assert [cli("p", "--fail-on", level).code for level in ("error", "warning", "note")] == [0, 1, 1]
    assert cli("--version").out.startswith("payload-lint 0.")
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
        ("p --output json=junk.yaml/a", "cannot write"),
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


@pytest.mark.parametrize(
    "content",
    [
        VERSION,
        {"kind": "List", "items": [VERSION]},
        [ENTRY],
        {"spec": {"overrides": [ENTRY]}},
        [{"op": "add", "path": "/spec/overrides", "value": [ENTRY]}],
        [{"op": "test", "path": "/kind", "value": "x"}, {"op": "add", "path": "/spec/overrides/-", "value": ENTRY}],
    ],
)
def test_forms_of_overrides(content):
    write(".", {"o.json": json.dumps(content)})
    write_payload("p", [namespace(), obj("ConfigMap", "settings", {CREATE_ONLY: "true"})])
    assert brief("p", "--overrides", "o.json") == ["error override-collision settings"]
    assert [
        m["name"] for m in json.loads(cli("plan", "p", "--overrides", "o.json", "--format", "json").out)["manifests"]
    ] == [NS]


def test_a_shadowed_override():
    write(".", {"o.json": json.dumps([ENTRY | {"unmanaged": False}, ENTRY])})
    assert brief(write_payload("p", [namespace(), obj("ConfigMap", "settings")]), "--overrides", "o.json") == [
        "warning override-unmatched -"
    ]


@pytest.mark.parametrize(
    ("config", "broken"),
    [
        ("baseDomain: example.com", False),
        ("capabilities: {baselineCapabilitySet: v4.11}", True),
        ("capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Console]}", False),
    ],
)
def test_an_install_config_narrows_to_one_cluster(config, broken):
    write(".", {"i.yaml": config})
    assert bool(findings(write_payload("p", BROKEN), "--install-config", "i.yaml")) == broken


def test_a_witness_replays_through_plan():
    files = [namespace({FEATURE_GATE: "-Dimming"}), obj("ServiceAccount", "lamp", {FEATURE_SET: "CustomNoUpgrade"})]
    (finding,) = findings(write_payload("p", files, "5.0"))
    flags = [
        word
        for key in ("feature_gates", "capabilities")
        for word in (f"--{key.replace('_', '-')}", ",".join(finding["witness"][key]))
    ]
    plan = cli("plan", "p", "--feature-set", finding["witness"]["feature_set"], *flags, "--format", "json")
    assert [manifest["name"] for manifest in json.loads(plan.out)["manifests"]] == ["lamp"]
    assert "featureGates: [Dimming=true]" in cli("p").out


def test_plan():
    files = {
        "0000_10_a_1.yaml": namespace(),
        "0000_20_a_1.yaml": deployment(),
        "0000_20_b_1.yaml": cluster_operator(),
        "0000_30_a_1.yaml": obj("Secret", "s", CONSOLE),
    }
    write_payload("p", files)
    update, install = (
        json.loads(cli("plan", "p", "--mode", mode, "--format", "json").out) for mode in ("update", "install")
    )
    assert (update["nodes"], update["edges"]) == ([[0], [1], [2], [3]], [[0, 1], [0, 2], [1, 3], [2, 3]])
    assert install["edges"] == []
    text = cli("plan", "p", "--capabilities", "").out
    assert (
        "3 of 4 manifests" in text
        and "Run level 20: 2 manifests, 2 nodes in parallel" in text
        and "waits for lamp" in text
    )


def test_why():
    write_payload("p", [*BROKEN, obj("ServiceAccount", "lamp", namespace="default")])
    write(".", {"o.json": json.dumps([ENTRY | {"kind": "Namespace", "name": NS}])})
    general = cli("why", f"ns/{NS}", "p").out
    assert "standalone clusters with capability Console enabled" in general and f"ServiceAccount/{NS}/lamp" in general
    assert (
        f'{CAPABILITY} rules it out while "Console" is off'
        in cli("why", f"Namespace/{NS}", "p", "--capabilities", "").out
    )
    assert (
        "o.json:1:2: an override marks it unmanaged" in cli("why", f"Namespace/{NS}", "p", "--overrides", "o.json").out
    )
    assert "missing on capabilities" in cli("why", f"sa/{NS}/lamp", "p").out
    assert refusal("why", "sa/lamp", "p").endswith(
        f"could be:\n  ServiceAccount/default/lamp\n  ServiceAccount/{NS}/lamp\n"
    )
    assert f"Namespace/{NS}" in refusal("why", "Namespace/openshift-lump", "p")


@pytest.mark.parametrize(
    ("notes", "reason"),
    [
        ({CAPABILITY: "console"}, f'{CAPABILITY}: "console" holds on no cluster'),
        ({FEATURE_SET: "OKD"}, f'{FEATURE_SET} wants "OKD", not "Default"'),
        ({FEATURE_GATE: "Dimming"}, 'while "Dimming" is off'),
        ({FEATURE_GATE: "", FEATURE_SET: "Default"}, "both a feature set and a feature gate"),
        ({"a": 1}, "is not a string"),
    ],
)
def test_why_names_the_annotation(notes, reason):
    output = cli("why", f"ns/{NS}", write_payload("p", [namespace(notes)], "5.0"), "--feature-set", "Default").out
    assert "left out" in output and reason in output


def test_an_unknown_release_is_linted_as_the_nearest():
    outcome = cli(write_payload("p", [namespace()], "4.23"))
    assert "linting it as 5.0" in outcome.err and "release 5.0" in outcome.out


def test_a_crashing_rule_is_named_and_the_others_run(monkeypatch):
    rules = {
        "faulty": Rule("faulty", "error", lambda payload: [1 / 0], family="mine"),
        "sloppy": Rule("sloppy", "error", lambda payload: ["text"], family="mine"),
    }
    monkeypatch.setattr(registry, "all_rules", lambda known=registry.all_rules(): rules | known)  # noqa: B008
    outcome = cli(write_payload("p", BROKEN))
    assert outcome.code == 2 and "missing-capability" in outcome.out
    assert 'the rule "faulty" crashed: ZeroDivisionError' in outcome.err and 'the rule "sloppy" crashed' in outcome.err


def on_terminal(command, **environment):
    master, slave = os.openpty()
    with subprocess.Popen(command, stdout=slave, stderr=slave, env=os.environ | {"TERM": "xterm"} | environment):
        os.close(slave)
        output = b""
        try:
            while chunk := os.read(master, 65536):
                output += chunk
        except OSError:  # the other end has closed
            pass
    os.close(master)
    return output.decode()


def test_colour_only_on_a_terminal():
    write_payload("p", BROKEN)
    assert "\x1b[1;31merror" in on_terminal([*PROGRAM, "p"])
    assert "\x1b[1" not in on_terminal([*PROGRAM, "p"], NO_COLOR="1") + cli("p").out


def test_progress_only_on_a_terminal():
    write_payload("p", BROKEN)
    code = "from payload_lint.cli import main, terminal; terminal._QUIET_SECONDS = 0; main()"
    assert "\rreading 0%" in on_terminal([PROGRAM[0], "-c", code, "p"])
    assert subprocess.run([PROGRAM[0], "-c", code, "p"], capture_output=True).stderr == b""


@pytest.mark.parametrize("arguments", [["p"], ["p", "--format", "json"], ["explain"], ["--help"]])
def test_a_closed_pipe_ends_quietly(arguments):
    write_payload("p", BROKEN)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_an_interrupt_ends_quietly():
    write_payload("p", BROKEN)
    os.mkfifo("wait")
    interruptible = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    process = subprocess.Popen([*PROGRAM, "p", "--overrides", "wait"], stderr=subprocess.PIPE, preexec_fn=interruptible)
    with open("wait", "w"):  # returns once the program is reading
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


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


def test_dot_renders_and_keeps_names_as_text():
    write_payload("p", {'a"\\N&amp;<b>.yaml': namespace(), "0000_50_a_1.yaml": deployment()})
    svg = subprocess.run(
        [program("dot"), "-Tsvg"], input=cli("plan", "p", "--format", "dot").out, capture_output=True, text=True
    )
    assert (svg.returncode, svg.stderr) == (0, "")
    assert "a&quot;\\N&amp;amp;&lt;b&gt;.yaml" in svg.stdout
