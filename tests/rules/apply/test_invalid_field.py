"""The rule `invalid-field`."""

import pytest

from borderline import HOOK, NOT_TAKEN, TAKEN, column, hooks
from helpers import (
    GONE,
    IMAGE,
    binding,
    crd,
    deployment,
    findings,
    in_payload,
    in_update,
    namespace,
    obj,
    write_payload,
)
from refused import REFUSED
from samples import (
    HOSTED_ONLY,
    PREVIEW,
    account,
    admission_policy,
    by_rule,
    in_component_alone,
    job,
    lamp,
    policy,
    policy_binding,
    ruled,
    said,
    service,
    with_operands_alone,
)


def test_the_generic_path_does_not_panic():
    found = in_payload([obj("Secret", "s", type="Opaque", data={"a": "not base64"})])
    assert found == ["error invalid-field[type] s"]


def test_an_re2_pattern():
    found = in_payload(
        [crd(fields={"properties": {"a": {"type": "string", "pattern": r"^\pL+\z"}}}), lamp(spec={"a": "1"})]
    )
    assert found == ["error invalid-field[value] desk"]


def test_a_default_meets_required():
    found = in_payload(
        [crd(fields={"required": ["a"], "properties": {"a": {"type": "string", "default": "x"}}}), lamp(spec={})]
    )
    assert found == ["note reconcile-fight[default] desk"]


def test_a_crds_own_pattern():
    found = in_payload([crd(fields={"properties": {"a": {"type": "string", "pattern": "(?!x)"}}})])
    assert found == ["error invalid-field[server-check] lamps.lamp.example.com"]


def test_a_required_field():
    found = in_payload([crd(fields={"required": ["a"], "properties": {"a": {"type": "string"}}}), lamp(spec={})])
    assert found == ["error invalid-field[missing] desk"]


@pytest.mark.parametrize("words", REFUSED)
def test_what_the_server_refuses(words):
    (finding,) = findings(write_payload("p", [REFUSED[words]], "4.21"), "--select", "invalid-field")
    assert words in finding["message"] and finding["severity"] == "error"


HOST_PORTS = {"ports": [{"containerPort": 80, "hostPort": 80}, {"containerPort": 81, "hostPort": 81}]}


def test_valid_alone_and_refused_once_merged():
    found = by_rule("invalid-field", deployment(container=HOST_PORTS))
    assert found == ["error invalid-field[merged] lamp-operator"]


def test_a_kept_capability_contradicts_a_new_field():
    before = deployment(container={"securityContext": {"capabilities": {"add": ["CAP_SYS_ADMIN"]}}})
    restricted = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    after = deployment(container={"securityContext": restricted})
    assert "error invalid-field[merged] lamp-operator" in in_update([before], [after])


@pytest.mark.parametrize(
    ("rule", "spec", "is_refused"),
    [
        ("self.low <= self.high", {"low": 1, "high": 2}, False),
        ("self.low <= self.high", {"low": 3, "high": 2}, True),
        ("self.low <= self.high", {"low": 3}, True),
        ("self.low == oldSelf.high", {"low": 3}, False),
        ({"rule": "oldSelf.hasValue()", "optionalOldSelf": True}, {}, True),
        ("self.lwo == 1", {}, False),
    ],
)
def test_a_resource_under_cel_rules(rule, spec, is_refused):
    assert by_rule("invalid-field", ruled(rule), lamp(spec=spec)) == ["error invalid-field[rule] desk"] * is_refused


def test_rules_see_the_defaults_and_run_only_on_what_fits_the_schema():
    defaulted = ruled("self.low == 1", properties={"low": {"type": "integer", "default": 1}})
    assert by_rule("invalid-field", defaulted, lamp(spec={})) == []
    assert by_rule("invalid-field", ruled("false"), lamp(spec={"low": "a"})) == ["error invalid-field[type] desk"]


AS_MAP = {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
AS_MAP["items"] = {
    "type": "object",
    "properties": {"name": {"type": "string", "default": "a"}, "size": {"type": "integer"}},
}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"format": "ipv4"}, "010.0.0.1", "10.0.0"),
        ({"format": "ipv6"}, "::1", "10.0.0.1"),
        ({"format": "cidr"}, "fd00::/64", "10.0.0.0/33"),
        ({"format": "uri"}, "/a", "example.com"),
        ({"format": "date-time"}, "2030-01-31T12:00:00.5+01:00", "2030-01-31"),
        ({"format": "duration"}, "3 days", "90"),
        ({"format": "byte"}, "aGk=", "hi!"),
        ({"format": "unheard-of", "maxLength": 1}, "a", "ab"),
        ({"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "integer"}}, [1, 2], [1, 2, 1]),
        (AS_MAP, [{}, {"name": "b"}], [{"size": 1}, {"name": "a"}]),
    ],
)
def test_formats_and_repeated_items(schema, good, bad):
    definition = crd(None, {"properties": {"at": {"type": "string"} | schema}})
    assert by_rule("invalid-field", definition, lamp(spec={"at": good})) == []
    assert by_rule("invalid-field", definition, lamp(spec={"at": bad})) == ["error invalid-field[value] desk"]


@pytest.mark.parametrize(
    ("schedule", "is_refused"),
    [
        *((text, False) for text in ("*/5 0-23 ? JAN,dec mon-fri", "00 1 31 12 6", "@daily", "@every 1h")),
        *((text, True) for text in ("60 * * * *", "* * 0 * *", "* * * * 7", "5-1 * * * *", "*/0 * * * *", "@often")),
    ],
)
def test_a_schedule(schedule, is_refused):
    manifest = job(kind="CronJob")
    manifest["spec"]["schedule"] = schedule
    assert len(by_rule("invalid-field", manifest)) == is_refused


@pytest.mark.parametrize(
    ("manifest", "is_refused"),
    [
        (admission_policy(variables=[{"name": "a_1", "expression": "1"}]), False),
        (admission_policy(variables=[{"name": "a-1", "expression": "1"}]), True),
        (admission_policy(validations=[]), True),
        (admission_policy(validations=[], auditAnnotations=[{"key": "a", "valueExpression": "'a'"}]), False),
        (admission_policy(validations=[{"expression": "true", "message": "a\nb"}]), True),
        (admission_policy(constraints={"resourceRules": []}), True),
        (policy_binding(validationActions=["Deny", "Audit"]), False),
        (policy_binding(validationActions=["Deny", "Warn"]), True),
        (policy_binding(validationActions=[]), True),
        (policy_binding(paramRef={"name": "a"}), True),
        (policy_binding(paramRef={"parameterNotFoundAction": "Deny"}), True),
        (policy_binding(paramRef={"selector": {}, "parameterNotFoundAction": "Deny"}), False),
    ],
)
def test_policies_and_their_bindings(manifest, is_refused):
    assert bool(by_rule("invalid-field", manifest)) == is_refused


@pytest.mark.parametrize("manifest", TAKEN)
def test_what_the_server_only_just_takes(manifest):
    assert findings(write_payload("p", [manifest], "4.21"), "--select", "invalid-field") == []


@pytest.mark.parametrize("manifest", NOT_TAKEN)
def test_what_the_server_only_just_refuses(manifest):
    found = findings(write_payload("p", [manifest], "4.21"), "--select", "invalid-field")
    assert {finding["severity"] for finding in found} == {"error"}


def test_the_source_of_a_streams_tag():
    def stream(kind, name):
        tags = [{"name": "a", "from": {"kind": kind, "name": name}}]
        return by_rule("invalid-field", obj("ImageStream", "lamp", api="image.openshift.io/v1", spec={"tags": tags}))

    assert stream("DockerImage", IMAGE) == stream("ImageStreamTag", "lamp:b") == []
    assert len(stream("ImageStreamTag", IMAGE)) == len(stream("Image", "lamp")) == 1


def test_an_unknown_field_hides_no_wrong_value():
    definition = crd(None, {"properties": {"watts": {"type": "integer", "minimum": 1}}})
    assert by_rule("invalid-field", definition, account(stray=1), lamp(spec={"watts": 0})) == [
        "error invalid-field[value] desk"
    ]


def test_a_typed_object_with_a_wrong_value_is_refused_and_does_not_panic():
    assert by_rule("invalid-field", deployment(container={"name": None})) == [
        "error invalid-field[missing] lamp-operator"
    ]


def test_an_operands_type_is_proof_and_a_whole_mapping_is_not():
    definition = crd(
        None,
        {
            "properties": {
                "all": {"type": "array", "maxItems": 1, "items": {"type": "integer"}},
                "watts": {"type": "integer"},
            }
        },
    )
    assert with_operands_alone("invalid-field", lamp(spec={"watts": ["a"]}), manifests=[namespace(), definition]) == [
        "error invalid-field[type] desk"
    ]
    assert with_operands_alone("invalid-field", lamp(spec={"all": [1, 2]}), manifests=[namespace(), definition]) == [
        "warning invalid-field[value] desk"
    ]


def test_only_a_number_for_a_string_is_quoted():
    definition = crd(None, {"properties": {"name": {"type": "string", "maxLength": 1}, "on": {"type": "boolean"}}})
    for spec, is_fixable in (({"name": 1}, True), ({"name": "long"}, False), ({"on": 1}, False)):
        assert in_component_alone("invalid-field", namespace(), definition, lamp(spec=spec))
        assert bool(said("invalid-field", "fix", "manifests")[0]) == is_fixable


def test_the_cvos_own_crds_are_known_as_well_as_its_files():
    version = obj("ClusterVersion", "version", api="config.openshift.io/v1", spec={"channel": 1})
    assert "error invalid-field[type] version" in in_component_alone("invalid-field", version)


def codes(manifest):
    return [found.split()[1] for found in by_rule("invalid-field", manifest, release="4.21")]


def crd_without(*path):
    manifest = holder = crd()
    for step in ("spec", *path[:-1]):
        holder = holder[step]
    del holder[path[-1]]
    return manifest


@pytest.mark.parametrize(
    "manifest",
    [
        crd_without("group"),
        crd_without("names", "plural"),
        crd_without("versions"),
        column(""),
        {key: value for key, value in crd().items() if key != "spec"},
        hooks(HOOK),
        hooks(HOOK | {"name": "", "clientConfig": {"url": "https://lamp.invalid"}}),
        job(kind="CronJob", schedule=""),
        binding(account=""),
        deployment(container={"volumeMounts": [{"mountPath": "/v"}]}),
        deployment(pod={"hostNetwork": True}, container={"ports": [{"hostPort": 80}]}),
        policy("a", selector={"matchExpressions": [{"operator": "Exists"}]}),
        service(ports=[{"name": "a"}, {"name": "b"}]),
    ],
)
def test_an_absent_field_is_reported_as_that_and_nothing_else(manifest):
    assert set(codes(manifest)) == {"invalid-field[missing]"}


def test_a_bare_pod_may_restart_on_failure():
    assert codes(obj("Pod", "a", spec={"restartPolicy": "Never", "containers": [{"name": "a", "image": IMAGE}]})) == []


def test_a_binding_may_warn_and_audit():
    assert codes(policy_binding(validationActions=["Warn", "Audit"])) == []


def test_pod_security_judges_labels_from_4_10():
    assert (
        by_rule(
            "invalid-field", namespace(name="a", labels={"pod-security.kubernetes.io/enforce": "any"}), release="4.9"
        )
        == []
    )


def test_only_an_operands_key_may_end_in_a_hyphen():
    assert with_operands_alone("invalid-field", account({"note-": ""})) == []
    assert with_operands_alone("invalid-field", account({"a b": ""})) == ["warning invalid-field[server-check] lamp"]


def test_a_custom_resources_name_is_a_dns_name():
    assert by_rule("invalid-field", crd(), obj("Lamp", "Desk")) == ["error invalid-field[server-check] Desk"]


def test_a_crd_that_the_resource_never_meets_does_not_judge_it():
    strict = crd(HOSTED_ONLY, {"required": ["a"], "properties": {"a": {"type": "string"}}})
    assert by_rule("invalid-field", strict, crd(), lamp(spec={})) == []


def test_one_variant_of_a_crd_is_enough_to_refuse_and_two_refuse_once():
    strict = {"properties": {"a": {"type": "integer", "minimum": 1}}}
    lenient = {"properties": {"a": {"type": "integer"}}}
    assert by_rule("invalid-field", crd(PREVIEW, strict), crd(None, lenient), lamp(spec={"a": 0})) == [
        "error invalid-field[value] desk"
    ]
    assert by_rule("invalid-field", crd(PREVIEW, strict), crd(None, strict), lamp(spec={"a": 0})) == [
        "error invalid-field[value] desk"
    ]
    assert (
        with_operands_alone(
            "invalid-field", lamp(spec={"a": 0}), manifests=[namespace(), crd(PREVIEW, strict), crd(None, lenient)]
        )
        == []
    )


def test_a_tombstone_is_never_sent():
    assert by_rule("invalid-field", crd(), lamp(GONE, spec=1)) == []


def test_an_operands_empty_value_may_be_filled_in_and_its_rules_are_not_run():
    definition = ruled(
        "has(self.low)", properties={"low": {"type": "integer"}, "name": {"type": "string", "minLength": 1}}
    )
    assert with_operands_alone("invalid-field", lamp(spec={"name": ""}), manifests=[namespace(), definition]) == []


def test_a_violation_that_does_not_count_hides_no_later_one():
    first = [account({"note": 1}, "a"), deployment(container={"args": [None]})]
    assert by_rule(
        "invalid-field",
        *first,
        crd(None, {"properties": {"a": {"type": "array", "items": {"type": "string"}}}}),
        lamp(spec={"a": [None]}),
    ) == ["error invalid-field[type] desk"]


def test_a_rule_on_the_whole_resource():
    definition = crd()
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["maxProperties"] = 0
    assert by_rule("invalid-field", definition, lamp(spec={})) == ["error invalid-field[value] desk"]
    assert (
        "the object"
        in said(
            "invalid-field",
        )[0]
    )


def test_an_operator_may_add_the_volume_that_a_mount_names():
    def mounted_as(name):
        return deployment(
            pod={"volumes": [{"name": "settings"}]}, container={"volumeMounts": [{"name": name, "mountPath": "/a"}]}
        )

    assert with_operands_alone("invalid-field", mounted_as("certificates")) == [
        "note invalid-field[server-check] lamp-operator"
    ]
    assert with_operands_alone("invalid-field", mounted_as("setings")) == [
        "warning invalid-field[server-check] lamp-operator"
    ]


def test_a_marker_in_angle_brackets_is_for_the_operator_to_replace():
    assert with_operands_alone("invalid-field", account(name="<cluster-name>-lamp")) == []


def test_some_operators_decode_a_boolean_as_a_string():
    assert with_operands_alone("invalid-field", account({"note": True})) == ["warning invalid-field[type] lamp"]
    assert with_operands_alone("invalid-field", account({"note": ["a"]})) == ["error invalid-field[type] lamp"]


@pytest.mark.parametrize(
    ("kind", "expected"), [("RoleBinding", []), ("ClusterRoleBinding", ["error invalid-field[server-check] lamp"])]
)
def test_only_a_namespaced_binding_may_name_a_role(kind, expected):
    bound = obj(kind, "lamp", roleRef={"kind": "Role", "name": "lamp"})
    assert by_rule("invalid-field", bound) == expected


@pytest.mark.parametrize("cpu", [0, 1, 0.5])
def test_a_quantity_may_be_a_number(cpu):
    assert by_rule("invalid-field", deployment(container={"resources": {"requests": {"cpu": cpu}}})) == []


@pytest.mark.parametrize(
    ("line", "count"),
    [("{{ $k }}: {{ $v }}", 1), ('{{ $k }}: "{{ $v }}"', 0), ("{{ $k }}: {{ $v | quote }}", 0), ("team: {{ $v }}", 0)],
)
def test_labels_that_are_copied_in_a_loop(line, count):
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: bulb\n  labels:\n"
    template = f"{head}{{{{ range $k, $v := .Labels }}}}\n    {line}\n{{{{ end }}}}\n"
    assert with_operands_alone("invalid-field", template) == ["warning invalid-field[unquoted] bulb"] * count
