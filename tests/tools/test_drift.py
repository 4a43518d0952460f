"""`make drift`, on a small invented upstream."""

import re
from pathlib import Path

import pytest

from helpers import ROOT, commit_all, git, write
from newer import go_capabilities, requirement
from payload_lint.release.facts import DATA, Release, _topic
from tools.drift import comparisons, sources
from tools.drift.__main__ import REPOSITORIES, main
from tools.drift.checkout import Checkout

HOSTED = "control-plane-operator/controllers/hostedcontrolplane/v2"
HOSTED_API = "api/hypershift/v1beta1/hostedcluster_types.go"
HOSTED_CVO = f"{HOSTED}/assets/cluster-version-operator/deployment.yaml"
TYPES = "config/v1/types_cluster_version.go"
RELEASE = Release("4.22")


def quoted_lines(names):
    return "".join(f'\t"{name}",\n' for name in names)


def api_files():
    rules = [requirement("marketplace", "OperatorLifecycleManager")]
    source = go_capabilities(*RELEASE.capabilities, markers=rules).replace("Theopenshift-samples", "TheSamples")
    for number, (baseline, names) in enumerate(RELEASE.baselines.items()):
        members = "".join(f"\tThe{name},\n" for name in names).replace("Theopenshift-samples", "TheSamples")
        source += f'ClusterVersionCapabilitySet{number} ClusterVersionCapabilitySet = "{baseline}"\n'
        source += f"ClusterVersionCapabilitySet{number}: {{\n{members}}},\n"
    sets = "".join(f'\t{name} FeatureSet = "{name.replace("Default", "")}"\n' for name in RELEASE.feature_sets)
    profiles = "".join(f'ClusterProfileName("include.release.openshift.io/{name}")\n' for name in RELEASE.profiles)
    modules = "require (\n\tk8s.io/api v0.35.1\n)\n"
    return {TYPES: source, "config/v1/types_feature.go": sets, "features/util.go": profiles, "go.mod": modules}


def cvo_files():
    kinds = [name.rpartition("/")[2] for name in RELEASE.typed_kinds if "ClusterOperator" not in name]
    builders = "".join(f'm.RegisterGVK(somev1.SchemeGroupVersion.WithKind("{kind}"), b)\n' for kind in kinds)
    return {
        "lib/resourcebuilder/resourcebuilder.go": builders,
        "install/1_deployment.yaml": "args: [--always-enable-capabilities=Ingress]\n",
    }


def library_files():
    keys = [f"release.openshift.io/{key}" for key in ("feature-set", "feature-gate", "major-version")]
    keys += ["capability.openshift.io/name", "include.release.openshift.io/%s", "exclude.release.openshift.io/%s"]
    return {"pkg/manifest/manifest.go": quoted_lines(keys)}


def hypershift_files():
    optional = ";".join(RELEASE.names("hosted_optional"))
    omitted = quoted_lines(RELEASE.names("hosted/omitted_files"))
    return {
        HOSTED_API: f"// +validation:Enum={optional}\ntype OptionalCapability string",
        f"{HOSTED}/cvo/deployment.go": f'manifestsToOmit = []string{{\n{omitted}\t// "old.yaml",\n}}\n',
        HOSTED_CVO: "- name: CLUSTER_PROFILE\n  value: ibm-cloud-managed",
    }


@pytest.fixture
def drift(_alone, monkeypatch, capsys):
    """Makes an upstream that agrees with the data, records it, and gives a function that compares again."""
    monkeypatch.setattr(sources, "RECORDED", Path("recorded.json"))
    for name, files in zip(REPOSITORIES, (api_files(), cvo_files(), library_files(), hypershift_files()), strict=True):
        watched = [
            path for entry in sources.sources("watched") if entry["repository"] == name for path in entry["paths"]
        ]
        write(name, {path if "." in path else f"{path}/a.go": "" for path in watched} | files)
        commit_all(name)

    def run(*more):
        code = main([*(f"--{name}={name}" for name in REPOSITORIES), "--release", RELEASE.name, *more])
        printed = capsys.readouterr()
        return code, printed.out.partition("Not checked")[0] + printed.err

    assert run("--record")[0] == 0
    return run


def edit(repository, path, old, new):
    file = Path(repository, path)
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))
    commit_all(repository)


@pytest.mark.parametrize(
    ("repository", "path", "old", "new", "expected"),
    [
        ("api", "go.mod", "v0.35", "v0.36", "releases (api): only upstream has: 1.36"),
        ("api", TYPES, '= "Build"', '= "Builds"', "capabilities (api): only our data has: Build"),
        ("api", TYPES, "'marketplace'", "'Build'", "only upstream has: Build requires OperatorLifecycleManager"),
        ("api", TYPES, "\tTheSamples,\n", "", "baselines (api): only our data has: vCurrent has openshift-samples"),
        ("api", "config/v1/types_feature.go", '"OKD"', '"Edge"', "feature_sets (api): only upstream has: Edge"),
        ("api", "features/util.go", "ibm-cloud-managed", "edge", "profiles (api): only upstream has: edge"),
        ("cvo", "lib/resourcebuilder/resourcebuilder.go", '"Job"', '"Secret"', "only upstream has: v1/Secret"),
        ("cvo", "install/1_deployment.yaml", "Ingress", "Ingress,Build", "(cvo): only upstream has: Build"),
        ("library-go", "pkg/manifest/manifest.go", "major-", "minor-", "upstream has: release.openshift.io/minor-"),
        ("hypershift", HOSTED_API, "=", "=Build;", "only upstream has: Build"),
        ("hypershift", f"{HOSTED}/cvo/deployment.go", '// "old', '"old', "only upstream has: old.yaml"),
        ("hypershift", f"{HOSTED}/cvo/deployment.go", "manifestsToOmit", "omitted", "cannot be compared"),
    ],
)
def test_a_fact_that_disagrees_is_listed(repository, path, old, new, expected, drift):
    edit(repository, path, old, new)
    code, printed = drift()
    assert code == 1 and expected in printed


def test_a_watched_file_that_changes_is_listed_until_it_is_recorded(drift):
    write("cvo", {"lib/resourcemerge/a.go": "changed", "lib/resourcemerge/b.go": "", "lib/resourcemerge/b_test.go": ""})
    write("cvo", {"pkg/unwatched.go": ""})
    Path("cvo/lib/resourceapply/a.go").rename("cvo/lib/resourceapply/c.go")
    commit_all("cvo")
    code, printed = drift()
    assert code == 1
    assert re.findall(r"lib/resource(\S+) ([a-z ]+); check update/merged", printed) == [
        ("merge/a.go", "has changed"),
        ("merge/b.go", "is new"),
        ("apply/a.go", "is gone"),
        ("apply/c.go", "is new"),
    ]
    assert "unwatched" not in printed
    assert drift("--cvo=cvo@HEAD~1")[0] == 0
    assert drift("--record")[0] == drift()[0] == 0


def test_a_file_that_has_moved_is_not_forgotten_by_recording(drift):
    git("mv", "pkg/manifest", "pkg/manifests", cwd="library-go")
    commit_all("library-go")
    code, printed = drift("--record")
    assert code == 1 and "pkg/manifest is gone; check" in printed and "manifest.go is gone" in printed


@pytest.mark.parametrize("checkout", ["nowhere", "api@nothing", "api/config"])
def test_a_bad_checkout_is_named(checkout, drift):
    code, printed = drift(f"--api={checkout}")
    assert code == 2 and printed.startswith(checkout.partition("@")[0])


def test_a_bare_mirror_will_do(drift):
    git("clone", "-q", "--mirror", "api", "api.git")
    assert Checkout("api.git@main").commit == Checkout("api").commit and drift("--api=api.git")[0] == 0


def test_every_fact_has_a_source_and_every_source_a_fact():
    named = {fact for entry in sources.sources("watched") + sources.sources("elsewhere") for fact in entry["facts"]}
    named |= {comparison.fact for comparison in comparisons.COMPARISONS if " " not in comparison.fact}
    topics = [path.stem for path in Path(DATA).glob("*.yaml")]
    sections = {f"{topic}/{name}".removeprefix("releases/") for topic in topics for name in _topic(topic)}
    assert {name for name in sections - named if f"{name.partition('/')[0]}/" not in named} == set()
    modules = {name for name in named if (ROOT / "linter/payload_lint" / name).is_file()}
    assert named - sections - modules <= {f"{topic}/" for topic in topics}
