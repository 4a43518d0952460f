"""Which files are taken for operands."""

import os

import pytest

from helpers import cli, commit_all, namespace, refusal, summary, write
from payload_lint import lint

OBJECT = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: bulb\n"
PAYLOAD = {"manifests/00.yaml": namespace()}


def taken(files, *flags):
    found = summary(*flags) if write(".", PAYLOAD | files) else {}
    return found["operands"], found["operand_objects"]


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"bindata/v4.1.0/a/b.yaml": OBJECT}, "bindata"),
        ({"pkg/a/assets/b.yml": OBJECT}, "pkg/a/assets"),
        ({"pkg/a/files/b.yaml": OBJECT, "pkg/a/a.go": "//go:embed files\n"}, "pkg/a/files"),
        ({"pkg/a/b.yaml": OBJECT, "pkg/a/c.yaml": OBJECT, "pkg/a.go": '\t//go:embed x "a/b*.yaml"\r\n'}, "pkg/a"),
        ({"b.yaml": OBJECT, "a.go": "//go:embed all:b.yaml\n"}, "b.yaml"),
        ({"own/b.yaml": OBJECT, "pkg/bindata.go": "// sources:\n// own/b.yaml (1kB)\npackage a\n"}, "own"),
        ({"own/b.yaml": OBJECT, "Dockerfile": "FROM a\nCOPY manifests /manifests\nCOPY own /own\n"}, "own"),
        ({"assets/common/b.yaml": OBJECT}, "assets"),
        ({"assets/b.yaml.tmpl": OBJECT}, "assets"),
        ({"assets/b.gotmpl": OBJECT}, "assets"),
        ({"a/f/b.yaml": OBJECT, "a/bindata.go": "//go:embed f\n"}, "a/f"),
        ({"assets/lamps.sh/b.yaml": OBJECT}, "assets"),
        ({"assets/network-test/b.yaml": OBJECT}, "assets"),
        ({"a/b.manifest": OBJECT, "a/a.go": "//go:embed b.manifest\n"}, "a"),
        ({"a/my files/b.yaml": OBJECT, "a/a.go": '//go:embed "my files"\n'}, "a/my files"),
        ({"a/f/_b.yaml": OBJECT, "a/a.go": "//go:embed f/*\n"}, "a/f"),
        ({"a/f/.d/b.yaml": OBJECT, "a/a.go": "//go:embed all:f\n"}, "a/f/.d"),
        ({"a/_f/b.yaml": OBJECT, "a/a.go": "//go:embed _f\n"}, "a/_f"),
        ({"a/examples/b.yaml": OBJECT, "a/a.go": "//go:embed examples\n"}, "a/examples"),
        (
            {"pkg/common/b.yaml": OBJECT, "pkg/common/a.go": "//go:embed *.yaml\n", "pkg/generated/a.go": ""},
            "pkg/common",
        ),
        ({"own/b.yaml": OBJECT, "build/Dockerfile": "FROM a\nCOPY own /own\n"}, "own"),
        ({"images/a/own/b.yaml": OBJECT, "images/a/Containerfile": "FROM a\nCOPY own /own\n"}, "images/a/own"),
    ],
)
def test_what_is_found(files, place):
    assert taken(files) == ([place], 1)


@pytest.mark.parametrize(
    "files",
    [
        {"config/b.yaml": OBJECT},
        {"pkg/manifests/b.yaml": OBJECT},
        *({f"{name}/assets/b.yaml": OBJECT} for name in ("test", "vendor", "hack", ".github", "docs")),
        {"bindata/bootkube/b.yaml": OBJECT},
        {"bindata/bootstrap-manifests/b.yaml": OBJECT},
        {"assets/b.yaml": OBJECT, "assets/kustomization.yaml": "resources: [b.yaml]\n"},
        {"assets/b.patch.yaml": OBJECT},
        {"assets/base/b.yaml": OBJECT, "assets/overlays/aws/generated/a.yaml": ""},
        {"assets/settings.yaml": "apiVersion: v1\nkind: Config\nclusters: []\n"},
        {"assets/unit.yaml": "contents: |\n  " + OBJECT.replace("\n", "\n  ")},
        {"pkg/b.yaml": OBJECT, "pkg/a_test.go": "//go:embed b.yaml\n"},
        {"own/b.yaml": OBJECT, "Dockerfile": "FROM a\nCOPY manifests /manifests\nCOPY . /src\n"},
        {
            "assets/b/b.yaml": OBJECT,
            "Dockerfile": "FROM a\nCOPY manifests /manifests\nCOPY assets/b /usr/share/bootkube/",
        },
        {"a.go": "//go:embed manifests\n"},
        {"a/f/_b.yaml": OBJECT, "a/f/_d/b.yaml": OBJECT, "a/a.go": "//go:embed f\n"},
        {"a/f/go.mod": "", "a/f/b.yaml": OBJECT, "a/a.go": "//go:embed f\n"},
        {"b/b.yaml": OBJECT, "a/README": "", "a/a.go": "//go:embed ../b\n"},
        {"a/README.md": OBJECT, "a/a.go": "//go:embed README.md\n"},
        {"own/b.yaml": OBJECT, "Dockerfile.tests": "FROM a\nCOPY own /own\n"},
        {"own/b.yaml": OBJECT, "hack/Dockerfile": "FROM a\nCOPY own /own\n"},
        {"assets/b.yaml": OBJECT, ".payload-lint.yaml": "operands: []\n"},
    ],
)
def test_what_is_not(files):
    assert taken(files) == ([], 0)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + OBJECT.encode(),
        OBJECT.replace("\n", "\r\n"),
        "  " + OBJECT.replace("\n", "\n  "),
        '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"bulb"}}',
        "{{ if .A }}" + OBJECT + "{{ end }}",
        "apiVersion: v1\nkind: List\nitems:\n- " + OBJECT.replace("\n", "\n  "),
    ],
)
def test_a_file_as_people_save_it(content):
    assert taken({"assets/b.yaml": content}) == (["assets"], 1)


def test_the_config_and_the_flag_name_them():
    config = "operands:\n- path: own\n  exclude: [c.yaml]\n"
    files = {"own/a/b.yaml": OBJECT, "own/c.yaml": OBJECT, "assets/b.yaml": OBJECT, ".payload-lint.yaml": config}
    assert taken(files) == (["own"], 1)
    assert taken(files, "--operands", "own", "--operands", "assets/b.yaml") == (["own", "assets/b.yaml"], 3)
    assert taken(files, "manifests") == ([], 0)
    assert lint(operands="own").summary.operand_objects == 2


def test_a_file_that_is_named_is_taken_wherever_it_is():
    files = {"own/b.yaml": OBJECT, "own/kustomization.yaml": ""}
    assert taken(files, "--operands", "own/b.yaml") == (["own/b.yaml"], 1)


def test_a_repository_with_no_payload_from_a_subdirectory(monkeypatch):
    write(".", {"assets/b.yaml": OBJECT, "assets/notes.yaml": "a: b\n", "pkg/a.go": ""})
    commit_all()
    monkeypatch.chdir("pkg")
    assert "Operands: 1 object in ../assets, leaving out 1 file" in cli().out


def test_the_bundle_of_an_operator_that_olm_installs_is_no_payload():
    write(".", {"assets/b.yaml": OBJECT, "manifests/lamp.clusterserviceversion.yaml": OBJECT})
    assert (summary()["objects"], summary()["operand_objects"]) == (0, 1)


def test_names_that_lead_nowhere():
    write(".", PAYLOAD | {"empty/a.yaml": "a: b\n"})
    assert '"nowhere" match no file' in refusal("--operands", "nowhere")
    assert "no Kubernetes object in empty" in refusal("--operands", "empty")


def test_operands_given_as_a_path_draw_a_notice():
    write(".", {"assets/b.yaml": OBJECT})
    assert "give it with --operands" in cli("assets").err


def test_init_writes_what_a_bare_run_finds():
    write(".", {"assets/b.yaml": OBJECT})
    assert cli("init").code == 0
    write(".", {"bindata/b.yaml": OBJECT})
    assert summary()["operands"] == ["assets"]


def test_a_file_in_utf_16_is_not_passed_over():
    assert taken({"assets/b.yaml": OBJECT.encode("utf-16")})[0] == ["assets"]


def test_patches_are_a_generators_input():
    assert taken({"assets/a.yaml": OBJECT, "assets/overlay/patches/b.yaml": OBJECT}) == (["assets"], 1)


def test_a_forks_own_dockerfile_names_operands():
    assert taken({"own/b.yaml": OBJECT, "openshift/Dockerfile.openshift": "FROM a\nCOPY own /own\n"}) == (["own"], 1)


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"assets/a/b.yaml": OBJECT, "assets/a/kustomization.yaml": OBJECT}, "assets/a"),
        ({"assets/bootkube/a/b.yaml": OBJECT}, "assets/bootkube"),
        ({"assets/_old/b.yaml": OBJECT}, "assets/_old"),
        ({"assets/examples/b.yaml": OBJECT}, "assets/examples"),
        ({"assets/base/b.yaml": OBJECT, "assets/generated/notes.yaml": ""}, "assets/base"),
        ({"assets/b.patch.yaml": OBJECT}, "assets/b.patch.yaml"),
    ],
)
def test_what_a_rule_of_thumb_leaves_out_is_named_and_can_be_checked(files, place):
    write(".", files)
    assert place in refusal()
    assert place in refusal("--operands", "assets")
    write(".", PAYLOAD)
    assert summary()["operands_left_out"] == [place]
    assert place in cli().err
    assert taken({}, "--operands", place) == ([place], 1)


@pytest.mark.parametrize("directory", ["pkg/test_manifests", "pkg/lamp-test-utils", "assets/testdata", "pkg/e2e_tests"])
def test_fixtures_stay_out_unnamed(directory):
    write(".", PAYLOAD | {f"{directory}/b.yaml": OBJECT, f"{directory}/a.go": "//go:embed *.yaml\n"})
    assert (summary()["operand_objects"], summary()["operands_left_out"]) == (0, [])


def test_fixtures_stay_out_even_if_the_program_embeds_them():
    assert taken({"a/testdata/b.yaml": OBJECT, "a/README": "", "a/a.go": "//go:embed testdata\n"}) == ([], 0)


@pytest.mark.parametrize("link", ["assets", "assets/linked"])
def test_a_linked_directory_is_read_and_a_cycle_ends(link):
    write(".", {"deploy/own/b.yaml": OBJECT})
    os.makedirs(os.path.dirname(link) or ".", exist_ok=True)
    os.symlink(os.path.relpath("deploy/own", os.path.dirname(link) or "."), link)
    os.symlink(".", "deploy/own/again")
    os.symlink("../..", "deploy/own/top")
    assert taken({}) == (["assets"], 1)
    commit_all()
    assert cli("diff", "HEAD").code == 0 and "bulb" not in cli("diff", "HEAD").out


def test_a_linked_directory_that_the_image_copies():
    write(".", {"deploy/b.yaml": OBJECT})
    os.symlink("deploy", "own")
    assert taken({"Dockerfile": "FROM a\nCOPY manifests /manifests\nCOPY own /own\n"}) == (["own"], 1)


def test_a_dockerfile_whose_variable_doubles_on_every_line():
    doubling = "FROM a\nENV A=lamp B=own\n" + "ENV A=$A$A\n" * 60
    assert taken({"own/b.yaml": OBJECT, "Dockerfile": doubling + "COPY $B /own\n"}) == (["own"], 1)
