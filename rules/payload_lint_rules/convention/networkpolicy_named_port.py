"""The rule `networkpolicy-named-port`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule

CODES = {
    "named": Code("The port is a name, not a number.", effect="OVN-Kubernetes will not honour the port"),
}


@rule("networkpolicy-named-port", "note", default=False, codes=CODES, origins=("payload", "operand"))
def networkpolicy_named_port(payload: Payload) -> Iterator[Finding]:
    """A NetworkPolicy that gives a port by name.

    OVN-Kubernetes does not honour named ports, so the policy does not do what it says.

    ```diff
     # manifests/03_policy.yaml
     apiVersion: networking.k8s.io/v1
     kind: NetworkPolicy
     metadata: {name: lamp-metrics, namespace: default}
     spec:
       podSelector: {}
    -  ingress: [{ports: [{port: metrics}]}]
    +  ingress: [{ports: [{port: 8443}]}]
    ```
    """
    for policy in payload.of_kind("NetworkPolicy"):
        for entry in (*policy["spec"]["ingress"], *policy["spec"]["egress"]):
            for port in (item["port"] for item in entry["ports"] if item["port"].known_text):
                yield Finding(
                    port, f'{policy} names the port "{port.text}"', remedy="give its number", fingerprint=port.text
                )
