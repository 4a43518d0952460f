"""Builders of small OLM bundles, and the means to lint them."""

import json
import shutil

from helpers import IMAGE, coded, findings, summary, write

CSV_FILE = "manifests/lamp.clusterserviceversion.yaml"
READS_LAMPS = {"apiGroups": ["lamp.example.com"], "resources": ["lamps"], "verbs": ["get"]}


def manager(name="manager", app="lamp", pod=None, container=None, **spec):
    """An entry of a ClusterServiceVersion's deployments."""
    containers = [{"name": "manager", "image": IMAGE, **(container or {})}]
    pod = {"serviceAccountName": "lamp", "containers": containers, **(pod or {})}
    template = {"metadata": {"labels": {"app": app}}, "spec": pod}
    return {"name": name, "spec": {"selector": {"matchLabels": {"app": app}}, "template": template, **spec}}


def csv(version="1.0.0", deployments=None, notes=None, rules=(READS_LAMPS,), package="lamp", **spec):
    permissions = [{"serviceAccountName": "lamp", "rules": list(rules)}]
    strategy = {"deployments": deployments or [manager()], "permissions": permissions}
    return {
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": "ClusterServiceVersion",
        "metadata": {"name": f"{package}.v{version}", "annotations": notes or {}},
        "spec": {"version": version, "install": {"strategy": "deployment", "spec": strategy}, **spec},
    }


def plain(kind, name, api="v1", **body):
    """An object as bundles have it, with no namespace and no profile."""
    return {"apiVersion": api, "kind": kind, "metadata": {"name": name}, **body}


def write_bundle(directory, version, others=(), channels="stable", package="lamp"):
    """`version` is the ClusterServiceVersion, or None."""
    key = "operators.operatorframework.io.bundle"
    metadata = {"annotations": {f"{key}.package.v1": package, f"{key}.channels.v1": channels}}
    files = {f"manifests/{number}.yaml": other for number, other in enumerate(others)}
    if version:
        files[CSV_FILE] = version
    shutil.rmtree(directory, ignore_errors=True)
    written = write(directory, files | {"metadata/annotations.yaml": metadata})
    (written / "manifests").mkdir(exist_ok=True)
    return written


def in_bundle(version, others=(), *flags):
    """Each finding as `coded` gives it. None may speak of the CVO, or of what only it knows."""
    arguments = [write_bundle("bundle", version, others), "--release", "4.20", *flags]
    for finding in findings(*arguments):
        assert (finding["origin"], finding["witness"], finding["fix"]) == ("bundle", None, None)
        assert not any(word in json.dumps(finding) for word in ("CVO", "tombstone"))
    return coded(*arguments)


def in_bundle_update(before, after, old_others=(), new_others=()):
    return in_bundle(after, new_others, "--previous", write_bundle("old", before, old_others))


def bundles_of(*arguments):
    """The directory of each bundle that a run checks."""
    return [bundle["path"] for bundle in summary(*arguments)["bundles"]]


def replaced(*arguments):
    """What the one bundle of a run is taken to replace."""
    (bundle,) = summary(*arguments)["bundles"]
    return [start["name"] for start in bundle["previous"]]
