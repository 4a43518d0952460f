"""The order in which the CVO applies manifests."""

from helpers import load, obj, write_payload
from payload_lint.model.order.graph import TaskGraph
from samples import account, job


def stages(files, mode="update"):
    graph = TaskGraph(load(write_payload("p", files)).manifests, mode)
    return [[[manifest.name for manifest in node.manifests] for node in stage] for stage in graph.stages]


def test_a_job_is_a_barrier_within_its_node():
    manifests = [
        account(name="a"),
        job(),
        account(name="b"),
        job(kind="CronJob"),
        obj("Job", "c", api="lamp.example.com/v1"),
    ]
    assert stages({"0000_50_lamp_0.yaml": manifests}, "install") == [[["a"]], [["dust"]], [["b", "dust", "c"]]]


def test_an_update_waits_at_each_new_level():
    files = {f"0000_{name}_0.yaml": account(name=name[-1]) for name in ("10_a", "10_b", "20_c")}
    assert stages(files) == [[["a"], ["b"]], [["c"]]]


def test_each_manifest_of_a_file_with_no_level_is_a_node():
    assert stages({"0000_x.yaml": [account(name="a"), account(name="b")]}, "install") == [[["a"], ["b"]]]


def test_a_manifest_does_not_precede_itself():
    payload = load(write_payload("p", [account()]))
    assert not payload.cvo.graphs["update"].precedes(*payload.manifests * 2)
