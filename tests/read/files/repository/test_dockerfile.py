"""Following a Dockerfile."""

import pytest

from helpers import write
from payload_lint.read.files.path_specs import listed_files
from payload_lint.read.files.repository.dockerfile import shipped_paths
from payload_lint.read.files.tree import DISK

A, B, C = {"a.yaml": "manifests/a.yaml"}, {"b.yaml": "manifests/b.yaml"}, {"c.yaml": "more/c.yaml"}
BUILDER = "FROM go AS build\nWORKDIR /src\nCOPY . .\n"


def followed(text):
    write(".", dict.fromkeys([*(A | B | C).values(), "manifests/old/d.yaml"], ""))
    specs, unfollowed = shipped_paths(text, DISK)
    return {name: path for path, name in listed_files(DISK, specs, True).items()}, unfollowed


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("FROM x\nCOPY manifests /manifests", A | B),
        ('FROM x\r\ncopy --chown=1 ["more/c.yaml", "/manifests/"]\r\n', C),
        ("FROM x\nWORKDIR /manifests\nCOPY more/ ./", C),
        ("FROM x\nCOPY more /manifests/below", {}),
        ("FROM x\nCOPY more/c.yaml /manifests/z.yaml", {"z.yaml": "more/c.yaml"}),
        ("FROM x\nARG DIR=more\nCOPY ${DIR} /manifests", C),
        ("FROM x\nCOPY --exclude=b.* manifests /manifests", A),
        ("FROM x\nCOPY manifests /manifests\nRUN cd /manifests && \\\n  # why\n  rm -f b*", A),
        ("FROM x\nCOPY manifests /manifests\nRUN <<EOF\nrm /manifests/b.yaml\nEOF\n", A),
        (
            "FROM x\nCOPY manifests /manifests\nRUN mv /manifests/b.yaml /manifests/z.yaml",
            A | {"z.yaml": "manifests/b.yaml"},
        ),
        ("FROM x\nCOPY manifests /manifests\nRUN rm -r /manifests\nCOPY more /manifests", C),
        ("FROM x\nCOPY manifests /manifests\nFROM y\nCOPY more /manifests", C),
        ("FROM x AS base\nCOPY manifests /manifests\nFROM base\nCOPY more /manifests", A | B | C),
        (BUILDER + "RUN make\nFROM x\nCOPY --from=build /src/manifests /manifests", A | B),
        (BUILDER + "RUN rm manifests/a.yaml\nFROM x\nCOPY --from=0 /src/manifests/*.yaml /manifests/", B),
        (BUILDER + "RUN mkdir /out && cp more/* /out\nFROM x\nCOPY --from=build /out /manifests", C),
        ("FROM go AS build\nCOPY . .\nFROM x\nCOPY --from=build /go/src/repo/more /manifests", C),
    ],
)
def test_what_ships(text, files):
    assert followed(text) == (files, [])


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("FROM x\nCOPY manifests /manifests\nRUN sed -i s/a/b/ /manifests/*", "sed -i"),
        ("FROM x\nCOPY manifests /manifests\nRUN if [ $OKD ]; then rm /manifests/a.yaml; fi", "rm /manifests/a.yaml"),
        ("FROM x\nCOPY manifests /manifests\nCOPY --from=other /crds /manifests", "COPY of /crds"),
        (BUILDER + "RUN gen > manifests/e.yaml\nFROM x\nCOPY --from=build /src/manifests /manifests", "gen >"),
    ],
)
def test_what_cannot_be_followed_is_named(text, doubt):
    files, (line,) = followed(text)
    assert files == A | B and line.startswith(doubt)
