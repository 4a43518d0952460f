"""`init`."""

from pathlib import Path

import pytest

from helpers import brief, cli, cluster_operator, crd, image_references, namespace, obj, refusal, summary, write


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


def test_init_writes_the_component_that_the_index_knows():
    status = cluster_operator() | {"metadata": {"name": "dns"}}
    write("manifests", [status])
    assert cli("init").code == 0
    assert '\ncomponent: "cluster-dns-operator"\n' in Path(".payload-lint.yaml").read_text()


@pytest.mark.parametrize(("more", "name"), [({"image-references": image_references()}, "lamp"), ({}, None)])
def test_init_names_a_new_component_for_its_image(more, name):
    write("manifests", {"00.yaml": namespace(), **more})
    assert cli("init").code == 0
    assert summary()["component"] == name and "component: " in Path(".payload-lint.yaml").read_text()


def test_init_does_not_write_down_a_loose_likeness():
    write("manifests", [namespace(name="openshift-dns-operator"), obj("Secret", "a", type="Opaque")])
    assert summary()["component"] == "cluster-dns-operator"
    assert cli("init").code == 0
    assert "\n# component: NAME\n" in Path(".payload-lint.yaml").read_text()
