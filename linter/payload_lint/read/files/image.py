"""Release images. The user's own oc fetches them, so that its logins and proxies apply."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES, RELEASE_METADATA
from payload_lint.read.files.tree import DISK, Tree, Unsaved

_HOST = r"(?:localhost|(?:[a-zA-Z0-9-]+\.)+[a-zA-Z][a-zA-Z0-9-]*|(?:[0-9]{1,3}\.){3}[0-9]{1,3}|[a-zA-Z0-9-]+(?=:))"
_PULL_SPEC = rf"({_HOST}(?::[0-9]+)?)((?:/[a-z0-9][a-z0-9._-]*)+)(?::\w[\w.-]*|(?::\w[\w.-]*)?@sha256:[0-9a-f]{{64}})"

Announce = Callable[[str], object]


class RegistryAccess(NamedTuple):
    """The flags that are passed on to oc."""

    registry_config: str | None = None
    insecure: bool = False
    idms_file: str | None = None
    icsp_file: str | None = None

    @property
    def flags(self) -> list[str]:
        files = {"registry-config": self.registry_config, "idms-file": self.idms_file, "icsp-file": self.icsp_file}
        flags = [f"--{name}={path}" for name, path in files.items() if path is not None]
        if self.insecure:
            flags.append("--insecure")
        return flags


def is_pull_spec(text: str) -> bool:
    """Whether a name has a registry and a tag or digest, and cannot be a mistyped path."""
    match = ":" in text and not text.startswith("-") and re.fullmatch(_PULL_SPEC, text, re.ASCII)
    return bool(
        match and not os.path.lexists(match[1]) and not any(part.endswith(EXTENSIONS) for part in (match[2], text))
    )


def with_images(
    tree: Tree, names: Iterable[str | None], access: RegistryAccess, announce: Announce | None = None
) -> Tree:
    """A tree in which each of `names` that is a pull spec is a directory, with the image's manifests in it."""
    contents: dict[str, bytes] = {}
    for image in dict.fromkeys(name for name in names if name and is_pull_spec(name)):
        if announce:
            announce(f"Extracting {image} with oc...")
        contents |= _extract(image, access)
    return Unsaved(tree, contents) if contents else tree


def _extract(image: str, access: RegistryAccess) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="payload-lint-") as scratch:
        # oc downloads the layers again for each directory. It builds a release by adding one layer with all of the
        # release's files, so the others are needed for those only if somebody has added more.
        own = _directory(image, "", "manifests", scratch, access)
        release = _directory(image, "[-1]", "release-manifests", scratch, access)
        if not {IMAGE_REFERENCES, RELEASE_METADATA} <= set(map(os.path.basename, release)):
            release = _directory(image, "", "release-manifests", scratch, access)
        if not release:
            raise LintError(f"{image}: not a release image: it has no /release-manifests")
        contents = {}
        for file in map(DISK.read, [*own, *release]):
            # Without the CVO's own manifests, it is laid out as an extracted payload.
            path = os.path.join(image, os.path.relpath(file.path, scratch) if own else file.name)
            if file.problem:
                raise LintError(f"{path}: {file.problem.message}")
            contents[path] = file.data
        return contents


def _directory(image: str, layers: str, name: str, scratch: str, access: RegistryAccess) -> list[str]:
    """Extract a directory from some layers, and list its files."""
    target = os.path.join(scratch, name)
    os.makedirs(target, exist_ok=True)
    command = ["oc", "image", "extract", "--only-files", "--confirm", f"--path=/{name}/:{target}"]
    _run([*command, *access.flags, "--", image + layers], image)
    return DISK.files(target)


def _run(command: list[str], image: str) -> None:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise LintError(
            f"{image}: reading an image needs oc on the PATH, and running it failed: {error.strerror}"
        ) from None
    if done.returncode:
        reason = "\n  ".join(done.stderr.strip().splitlines()[-5:]) or f"exit code {done.returncode}"
        raise LintError(f"{image}: oc could not extract it:\n  {reason}")
