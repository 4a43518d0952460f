"""One cluster, from an install config."""

import pytest

from helpers import findings, write, write_payload
from samples import BROKEN


@pytest.mark.parametrize(
    ("config", "broken"),
    [
        ("baseDomain: example.com", False),
        ("capabilities: {baselineCapabilitySet: v4.11}", True),
        ("capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Console]}", False),
    ],
)
def test_an_install_config_narrows_to_one_cluster(config, broken):
    write(".", {"i.yaml": config})
    assert bool(findings(write_payload("p", BROKEN), "--install-config", "i.yaml")) == broken
