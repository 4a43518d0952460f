"""Reading a commit."""

import os
import subprocess

from helpers import commit_all, write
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
        subprocess, "Popen", lambda command, **more: started.append(command[3]) or start(command, **more)
    )
    with GitTree(".", "HEAD") as tree:
        files = {path: tree.read(path) for path in tree.files("m")}
    assert files.pop("m/lost.yaml").problem.kind == "unread"
    assert {path: file.data for path, file in files.items()} == contents | {"m/link.yaml": contents["m/2 é.yaml"]}
    assert started.count("cat-file") == 1
