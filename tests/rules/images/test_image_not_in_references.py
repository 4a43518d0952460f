"""The rule `image-not-in-references`."""

from helpers import IMAGE, cluster_operator, crd, deployment, image_references, in_component, in_payload, obj
from samples import by_rule, said


def test_an_image_in_one_line_of_json():
    found = in_payload([obj("ConfigMap", "c", data={"a": '{"x": "quay.io/a/b:1", "y": 1}'})])
    assert found == ["warning image-not-in-references[setting] c"]


def test_an_image_in_the_environment():
    found = in_payload(
        [deployment(container={"env": [{"name": "A", "value": "quay.io/a/b:1"}, {"name": "B", "value": IMAGE}]})]
    )
    assert found == ["warning image-not-in-references[setting] lamp-operator"]


def test_an_image_in_prose():
    found = in_payload([obj("ConfigMap", "c", data={"a": "run quay.io/a/b:1 first", "b": "https://quay.io/a"})])
    assert found == []


def test_a_placeholder_left_over():
    found = in_payload([cluster_operator()], "4.20", "--select", "images")
    assert found == ["error image-not-in-references[version] lamp"]


def test_a_placeholder_in_a_setting():
    found = in_payload([obj("ConfigMap", "c", data={"a": "0.0.1-snapshot"})])
    assert found == ["warning image-not-in-references[version-setting] c"]


def test_a_placeholder_with_no_name_after_its_dash():
    found = in_component(
        {"image-references": image_references(), "00.yaml": deployment(container={"args": ["0.0.1-snapshot-"]})},
        "--select",
        "image-not-in-references",
    )
    assert found == ["error image-not-in-references[version-suffix] lamp-operator"]


def test_a_version_that_no_image_declares():
    def naming(version):
        settings = obj("ConfigMap", "settings", data={"version": f"0.0.1-snapshot-{version}"})
        return in_component(
            {"image-references": image_references(), "a.yaml": settings}, "--select", "image-not-in-references"
        )

    assert naming("kubernets") == ["warning image-not-in-references[version-suffix] settings"]
    assert naming("kubernetes") == []


def in_repository(*manifests):
    files = {"0.yaml": list(manifests), "image-references": image_references()}
    return in_component(files, "--select", "image-not-in-references")


def with_variable(name, value):
    return in_repository(deployment(container={"env": [{"name": name, "value": value}]}))


def test_a_short_name_is_an_image_only_in_a_variable_that_says_so():
    assert with_variable("BULB_IMAGE", "example/bulb:1") == ["warning image-not-in-references[setting] lamp-operator"]
    assert with_variable("BULB_PATH", "example/bulb:1") == []
    assert with_variable("BULB_IMAGE", "none") == []


def test_a_placeholder_that_oc_replaces_or_that_stands_in_prose():
    assert with_variable("VERSION", "0.0.1-snapshot") == []
    assert by_rule("image-not-in-references", obj("ConfigMap", "a", data={"a": "write 0.0.1-snapshot here"})) == []


def test_a_placeholder_in_a_setting_of_a_built_payload():
    for value in ("0.0.1-snapshot", "0.0.1-snapshot-", "0.0.1-snapshot-bulb"):
        assert by_rule("image-not-in-references", deployment(container={"env": [{"name": "A", "value": value}]})) == [
            "warning image-not-in-references[version-setting] lamp-operator"
        ]
        assert by_rule("image-not-in-references", deployment(container={"args": [value]})) == [
            "warning image-not-in-references[version-setting] lamp-operator"
        ]


def test_a_crd_may_speak_of_the_placeholder():
    assert by_rule("image-not-in-references", crd(None, {"description": "0.0.1-snapshot"})) == []


def test_an_embedded_manifest_is_for_its_operator_to_fill_in():
    image = "image: quay.io/example/bulb:1\n"
    assert in_repository(obj("ConfigMap", "a", data={"a": f"apiVersion: v1\nmetadata: {{}}\n{image}"})) == []
    assert in_repository(obj("ConfigMap", "a", data={"a": f"apiVersion: v1\n{image}"})) == [
        "warning image-not-in-references[setting] a"
    ]
    assert in_repository(obj("ConfigMap", "a", data={"a": f"metadata: {{}}\n{image}"})) == [
        "warning image-not-in-references[setting] a"
    ]


def test_image_references_that_do_not_load_are_left_to_unloadable():
    assert in_component({"0.yaml": deployment(), "image-references": "["}, "--select", "image-not-in-references") == []


def test_an_image_in_a_built_payload_need_not_be_followed_by_a_blank():
    assert by_rule("image-not-in-references", obj("ConfigMap", "a", data={"a": f'{{"image":"{IMAGE}:1"}}'})) == []


def test_a_misspelt_image_with_no_tag():
    assert in_repository(deployment(container={"image": "example.com/lamps"})) == [
        "error image-not-in-references[container] lamp-operator"
    ]
    assert "did you mean" in said("image-not-in-references", "message", "manifests")[0]


def test_a_placeholder_that_is_no_word_of_its_own():
    assert with_variable("VERSION", "v0.0.1-snapshot") == [
        "warning image-not-in-references[version-setting] lamp-operator"
    ]


def test_a_component_without_image_references():
    found = in_component([deployment()], "--select", "image-not-in-references")
    assert found == ["warning image-not-in-references[container] lamp-operator"]
