"""Release images, through the real oc and a registry on loopback."""

import base64
import contextlib
import os
import re
import socket
import subprocess
import tarfile
import time

import pytest

from helpers import NS, brief, cli, findings, namespace, program, refusal, write, write_payload
from payload_lint.read.files.image import is_pull_spec
from samples import BROKEN, account


@contextlib.contextmanager
def registry(directory, password=False):
    """A registry on loopback with the tags `old` and `new`, and the flags that reach it."""
    server, oc = program("docker-registry"), program("oc")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    host, flags = f"127.0.0.1:{port}", ["--insecure"]
    config = {"version": "0.1", "storage": {"inmemory": {}}, "http": {"addr": host}}
    if password:
        subprocess.run(
            [program("htpasswd"), "-Bbc", directory / "users", "lamp", "made-up"], check=True, capture_output=True
        )
        config["auth"] = {"htpasswd": {"realm": "test", "path": str(directory / "users")}}
        write(directory, {"auth.json": {"auths": {host: {"auth": base64.b64encode(b"lamp:made-up").decode()}}}})
        flags += ["--registry-config", str(directory / "auth.json")]
    write(directory, {"registry.yaml": config})
    process = subprocess.Popen(
        [server, "serve", directory / "registry.yaml"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        for _ in range(200):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        for tag, manifests in {"old": [namespace(), account()], "new": BROKEN, "operator": None}.items():
            root = write(directory / tag, {"manifests/0000_00_cluster-version-operator_00.yaml": namespace(name="cvo")})
            if manifests:
                write_payload(root / "release-manifests", manifests)
            with tarfile.open(directory / "layer.tgz", "w:gz") as layer:
                for child in root.iterdir():
                    layer.add(child, child.name)
            subprocess.run(
                [oc, "image", "append", *flags, "--to", f"{host}/ocp/release:{tag}", directory / "layer.tgz"],
                check=True,
                capture_output=True,
            )
        yield f"{host}/ocp/release", flags
    finally:
        process.kill()
        process.wait()


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Whatever happens, nothing is left in the directory for temporary files."""
    (directory := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(directory))
    yield
    assert list(directory.iterdir()) == []


def test_an_image_goes_wherever_a_payload_does(tmp_path):
    with registry(tmp_path) as (repository, flags):
        old, new = f"{repository}:old", f"{repository}:new"
        (finding,) = findings(new, "--since", old, *flags)
        assert finding["path"] == f"{new}/release-manifests/0000_50_lamp_01.yaml"
        assert "warning capability-force-enabled openshift-lamp" in brief(new, "--previous", old, *flags)
        assert "retargeted" in cli("diff", old, new, *flags).out
        assert cli("why", f"ns/{NS}", new, *flags).err == f"Extracting {new} with oc...\n"
        assert cli(write("manifests", {"9.yaml": account(name="more")}), "--payload", old, *flags).code == 0
        assert "oc could not extract it" in refusal(f"{repository}:absent", *flags)
        assert "not a release image" in refusal(f"{repository}:operator", *flags)


def test_a_registry_with_a_password(tmp_path):
    with registry(tmp_path, password=True) as (repository, flags):
        assert findings(f"{repository}:old", *flags) == []
        assert re.search("unauthorized|credentials", refusal(f"{repository}:old", "--insecure"))


def test_a_mirror_and_a_layer_on_top(tmp_path):
    with registry(tmp_path) as (repository, flags):
        with tarfile.open("patch.tgz", "w:gz") as layer:
            layer.add(write("patch", {"0000_60_bulb.yaml": account(name="bulb")}), "release-manifests")
        append = [
            "image",
            "append",
            *flags,
            "--from",
            f"{repository}:old",
            "--to",
            f"{repository}:patched",
            "patch.tgz",
        ]
        pushed = subprocess.run([program("oc"), *append], check=True, capture_output=True, text=True)
        digest = re.search(r"Pushed (sha256:\w+)", pushed.stdout + pushed.stderr)[1]
        source = repository.replace("/release", "/upstream")
        spec = {"imageDigestMirrors": [{"source": source, "mirrors": [repository]}]}
        write(
            ".", {"idms.json": {"apiVersion": "config.openshift.io/v1", "kind": "ImageDigestMirrorSet", "spec": spec}}
        )
        assert "oc could not extract it" in refusal(f"{source}@{digest}", *flags)
        plan = cli("plan", f"{source}@{digest}", *flags, "--idms-file", "idms.json", "--format", "json")
        assert '"bulb"' in plan.out and '"lamp"' in plan.out, plan.err


def test_without_oc(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs oc on the PATH" in refusal("127.0.0.1:1/ocp/release:a")


@pytest.mark.parametrize(
    "name",
    [
        "manifsts",
        "4.20/manifests",
        "4.20/manifests:a",
        "./a.io/b:c",
        "a.io/release",
        "ocp/release:4.20",
        "a.io/b.yaml:12",
        "-a.io/b:c",
        "here.io/b:c",
    ],
)
def test_a_mistyped_path_is_no_image(name):
    os.mkdir("here.io")
    assert not is_pull_spec(name)


@pytest.mark.parametrize("name", ["example.com/a/b:4.20.1-x86_64", "localhost/a:b", "mirror:5000/a@sha256:" + "0" * 64])
def test_a_pull_spec(name):
    assert is_pull_spec(name)
