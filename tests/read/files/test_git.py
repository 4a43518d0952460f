"""Reading a commit."""

import os
import subprocess
from pathlib import Path

from helpers import commit_all, git, write
from payload_lint.read.files.git import GitTree


def test_files_and_links_come_from_one_process(monkeypatch):
    contents = {f"m/{n} é.yaml": f"{n}\n\0".encode() * n * 9000 for n in range(5)}
    write(".", contents)
    os.symlink("2 é.yaml", "m/link.yaml")
    os.symlink("../../outside", "m/lost.yaml")
    commit_all()
    write(".", dict.fromkeys(contents, "changed"))
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        "payload_lint.read.files.git.Popen",
        lambda command, **more: started.append(command[3]) or start(command, **more),
    )
    with GitTree(".", "HEAD") as tree:
        files = {path: tree.read(path) for path in tree.files("m")}
    assert files.pop("m/lost.yaml").problem.kind == "unread"
    assert {path: file.data for path, file in files.items()} == contents | {"m/link.yaml": contents["m/2 é.yaml"]}
    assert started.count("cat-file") == 1


def test_a_linked_directory_and_a_loop():
    write("deploy", {"a.yaml": "a"})
    os.symlink("deploy", "manifests")
    os.symlink("loop", "loop")
    commit_all()
    with GitTree(".", "HEAD") as tree:
        assert [tree.read(path).data for path in tree.files("manifests")] == [b"a"]
        assert tree.is_link("manifests") and not tree.is_file("manifests")
        assert tree.read("loop").problem


def test_a_submodule_is_read_as_the_commit_has_it():
    commit_all(write("top/api", {"a.yaml": "then"}))
    commit_all("top")
    commit_all(write("top/api", {"a.yaml": "now"}))
    with GitTree("top", "HEAD") as tree:
        assert tree.read("top/api/a.yaml").data == b"then"


def test_a_blobless_clone_fetches_a_directory_at_once():
    commit_all(write("origin", {f"m/{n}.yaml": str(n) for n in range(5)}))
    git("config", "uploadpack.allowFilter", "true", cwd="origin")
    git("clone", "-q", "--no-checkout", "--filter=blob:none", Path("origin").resolve().as_uri(), "clone")
    with GitTree("clone", "HEAD") as tree:
        assert [tree.read(path).data for path in tree.files("clone/m")] == [b"0", b"1", b"2", b"3", b"4"]
    assert len(list(Path("clone/.git/objects/pack").glob("*.pack"))) == 2
