"""`init`."""

from helpers import brief, cli, crd, namespace, obj, refusal, summary, write


def test_init_reads_the_dockerfile():
    write(
        ".",
        {
            "manifests/00.yaml": namespace(),
            "manifests/old.yaml": "a: [",
            "vendor/api/lamps.yaml": crd(),
            "extra/cr.yaml": obj("Lamp", "desk"),
        },
    )
    dockerfile = """FROM builder AS build
        COPY . /manifests
        FROM base
        COPY --from=build /go/src/example.com/lamp/manifests /manifests/
        COPY vendor/api/*.yaml \\
             missing/*.yaml /manifests/
        ADD ["extra/cr.yaml", "/manifests/z.yaml"]
        RUN true && rm -f /manifests/old.yaml
        LABEL io.openshift.release.operator true
    """
    write(".", {"Dockerfile": "FROM base\nCOPY extra /manifests\n", "Dockerfile.ocp": dockerfile})
    assert "missing/*.yaml" in cli("init").err
    assert (brief(), summary()["files"]) == ([], 3)
    assert "already exists" in refusal("init")
