"""Operands that have a fault with one value, and may be sound with an unknown in its place: «unknown¦faulty»."""

OPEN = "«, ${KEY}: ${VALUE}¦»"
POLICY = "ValidatingAdmissionPolicy"
POLICY_BINDING = "ValidatingAdmissionPolicyBinding"
APIS = {
    POLICY: "admissionregistration.k8s.io/v1",
    POLICY_BINDING: "admissionregistration.k8s.io/v1",
    "Deployment": "apps/v1",
    "DaemonSet": "apps/v1",
    "NetworkPolicy": "networking.k8s.io/v1",
    "ServiceMonitor": "monitoring.coreos.com/v1",
    "PrometheusRule": "monitoring.coreos.com/v1",
    "CustomResourceDefinition": "apiextensions.k8s.io/v1",
    "ValidatingWebhookConfiguration": "admissionregistration.k8s.io/v1",
    **dict.fromkeys(("Role", "RoleBinding", "ClusterRole"), "rbac.authorization.k8s.io/v1"),
}


def doc(kind, rest="", name="a", namespace="lamp-operator", labels="app: a", metadata=""):
    header = f"name: {name}, namespace: {namespace}, labels: {{{labels}}}, {metadata}"
    return f"---\napiVersion: {APIS.get(kind, 'v1')}\nkind: {kind}\nmetadata: {{{header}}}\n{rest}\n"


def workload(container="", pod="", spec="", kind="Deployment", pod_labels="app: a", **more):
    containers = f"containers: [{{name: a, image: a, {container}}}]" if "containers:" not in pod else "hostname: a"
    template = f"{{metadata: {{labels: {{{pod_labels}}}}}, spec: {{{containers}, {pod}}}}}"
    return doc(kind, f"spec: {{template: {template}, {spec}}}", **more)


def service(ports="{name: web, port: 80}", selector="app: a", **more):
    return doc("Service", f"spec: {{selector: {{{selector}}}, ports: [{ports}]}}", **more)


def monitor(endpoint, spec=""):
    return doc(
        "ServiceMonitor", f"spec: {{selector: {{matchLabels: {{app: a}}}}, endpoints: [{{{endpoint}}}], {spec}}}"
    )


def policy(spec, name="a", **more):
    return doc("NetworkPolicy", f"spec: {{{spec}}}", name, **more)


def rule(entry):
    return doc("PrometheusRule", f"spec: {{groups: [{{name: a, rules: [{{{entry}}}]}}]}}")


def crd(version="name: v1", schema="", spec=""):
    versions = f"[{{served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, {schema}}}}}, {version}}}]"
    names = "group: a.openshift.io, scope: Cluster, names: {kind: Lamp, plural: lamps}"
    return doc("CustomResourceDefinition", f"spec: {{{names}, versions: {versions}, {spec}}}", "lamps.a.openshift.io")


def account_of_prometheus(rules):
    subject = "{kind: ServiceAccount, name: prometheus-k8s, namespace: openshift-monitoring}"
    return doc("RoleBinding", f"roleRef: {{kind: Role, name: a}}\nsubjects: [{subject}]") + doc("Role", rules)


WEB = "ports: [{name: web, containerPort: 80}]"
HOST_PORT = "ports: [{containerPort: 80, hostPort: 80}]"
CERTIFICATE = "annotations: {service.beta.openshift.io/serving-cert-secret-name: %s}"
DENY = policy("podSelector: {}", "deny")
CLIENT = workload(pod="serviceAccountName: a") + doc("RoleBinding", "subjects: [{kind: ServiceAccount, name: a}]")
SCRAPED = workload(WEB) + service() + monitor("port: web")
APART = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: %s}]}}"
ON_NODES = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [%s]}}}"
READS = 'apiGroups: [""], resources: [pods, services, endpoints], verbs: [list, watch]'
COSTLY = "type: string, maxLength: 99, x-kubernetes-validations: [{rule: \"self.matches('^a+b+c+d+$')\"}]"
CALLED_A = "{matchLabels: {app.kubernetes.io/name: «${A}¦a»}}"
IN_WRONG_GROUP = "{apiGroups: [''], resources: [deployments]}"
NAMED = "kubernetes.io/metadata.name: «${A}¦a»"
ALIKE = ("«'${A}-account-1'¦a-account-1»", "«'${B}-account-1'¦b-account-1»")
BY_NAME_TOO = "selector: {}, parameterNotFoundAction: Deny, name: «${A}¦a»"
SET_OF_TEXTS = "properties: {a: {type: array, items: {type: string}, x-kubernetes-list-type: set}}"
FOR_PODS = "rules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]"
CALLS_SERVICE = "clientConfig: {service: {name: a, namespace: lamp-operator}}"
GUARD = doc("ValidatingWebhookConfiguration", f"webhooks: [{{{FOR_PODS}, {CALLS_SERVICE}, %s}}]")
SERVER_CHECK = "invalid-field[server-check]"

CLOSE_CALLS = [
    (SERVER_CHECK, service("{name: a, port: 80, protocol: «${A}¦TCP»}, {name: b, port: 80, protocol: «${A}¦TCP»}")),
    (SERVER_CHECK, service(f"{{name: a, port: 80{OPEN}}}, {{name: b, port: 80{OPEN}}}")),
    (
        SERVER_CHECK,
        workload(f"ports: [{{containerPort: 1, hostPort: 1{OPEN}}}, {{containerPort: 2, hostPort: 1{OPEN}}}]"),
    ),
    (SERVER_CHECK, workload("ports: [{containerPort: 1, hostPort: «${A}¦1»}, {containerPort: 2, hostPort: «${A}¦1»}]")),
    (
        SERVER_CHECK,
        workload(spec="updateStrategy: {type: «${A}¦RollingUpdate», rollingUpdate: {maxSurge: 1}}", kind="DaemonSet"),
    ),
    (SERVER_CHECK, doc("RoleBinding", "subjects: [{kind: «${A}¦User», name: a, apiGroup: «${B}¦apps»}]")),
    (SERVER_CHECK, crd(spec="conversion: {strategy: None, webhook: «${A}¦{clientConfig: {url: a}}»}")),
    (SERVER_CHECK, doc("Secret", f"type: kubernetes.io/dockercfg\ndata: {{a: YQ=={OPEN}}}")),
    (
        SERVER_CHECK,
        doc("ValidatingWebhookConfiguration", "webhooks: [{name: a.b.c, admissionReviewVersions: [«v1b${A}¦v2»]}]"),
    ),
    (
        "invalid-cel[cost]",
        crd(schema=f"properties: {{a: {{type: array, maxItems: «${{A}}¦99999999», items: {{{COSTLY}}}}}}}"),
    ),
    ("contradictory-schema[scale]", crd("name: v1, subresources: {scale: {specReplicasPath: «.${A}¦.spec.a»}}")),
    ("stable-crd-version[unstable]", crd("name: «${A}¦v1alpha1»")),
    ("stable-crd-version[unstable]", crd("name: v1alpha1").replace("served: true", "served: «${A}¦true»")),
    ("container-conflict[unsplit-argument]", workload("command: [«${A} b¦a b»]")),
    ("container-conflict[later-variable]", workload("env: [«${A}, ¦»{name: A, value: $(B)}, {name: B, value: b}]")),
    (
        "container-conflict[shared-port]",
        workload(pod=f"containers: [{{ports: [{{containerPort: 1}}]}}, {{ports: [{{containerPort: 1{OPEN}}}]}}]"),
    ),
    (
        "container-conflict[probe-scheme]",
        workload("livenessProbe: {httpGet: {port: «${A}¦1»}}, readinessProbe: {httpGet: {port: 1, scheme: HTTPS}}"),
    ),
    ("container-misconfigured[listen-port]", workload(WEB + ", args: [--listen=:81«, --port=${A}¦»]") + service()),
    (
        "container-misconfigured[listen-port]",
        workload(WEB + ", args: [--listen=:81], livenessProbe: {tcpSocket: {port: «${A}¦80»}}") + service(),
    ),
    (
        "selector-mismatch[port-number]",
        workload(WEB + ", env: [{name: PORT, value: «${A}¦a»}]") + service("{port: 81}"),
    ),
    ("selector-mismatch[port-number]", workload(WEB + ", env: «${A}¦[]»") + service("{port: 81}")),
    ("selector-mismatch[port-number]", workload("ports: [{containerPort: 80}«, ${A}¦»]") + service("{port: 81}")),
    (
        "selector-mismatch[port-number]",
        workload(WEB) + workload(name="b", pod_labels="app: «${A}¦b»") + service("{port: 81}"),
    ),
    (
        "selector-mismatch[port]",
        workload() + workload(WEB, name="b", pod_labels="app: «${A}¦b»") + service("{port: 1, targetPort: web}"),
    ),
    ("selector-mismatch[port]", workload(pod="initContainers: «${A}¦[]»") + service("{port: 1, targetPort: web}")),
    ("selector-mismatch[port]", workload() + service("{port: 1, targetPort: «${A}¦web»}")),
    (
        "selector-mismatch[port]",
        workload(pod_labels="app: a, b: «${A}¦c»") + service("{port: 1, targetPort: web}", "app: a, b: c"),
    ),
    (
        "selector-mismatch[port]",
        service(labels="app: «${A}¦a»")
        + monitor("port: other").replace(
            "matchLabels: {app: a}", "matchExpressions: [{key: app, operator: In, values: [a]}]"
        ),
    ),
    ("selector-mismatch[port]", service() + monitor("port: other", "namespaceSelector: {any: «${A}¦false»}")),
    (
        "monitoring-not-wired[no-binding]",
        SCRAPED + account_of_prometheus(f"rules: [{{{READS}, resourceNames: «${{A}}¦[a]»}}]"),
    ),
    (
        "monitoring-not-wired[no-binding]",
        workload(WEB)
        + service()
        + monitor("port: web", "serviceDiscoveryRole: «${A}¦Endpoints»")
        + account_of_prometheus("rules: [{{{}}}]".format(READS.replace(", endpoints", ""))),
    ),
    (
        "monitoring-not-wired[scheme]",
        workload(WEB + ", args: [--secure-listen-address=:80]") + service() + monitor("port: web, scheme: «${A}¦http»"),
    ),
    (
        "monitoring-not-wired[scheme]",
        workload(WEB + ", args: [--secure-listen-address=:80]") + service() + monitor("port: «${A}¦web»"),
    ),
    (
        "monitoring-not-wired[server-name]",
        workload(WEB, "volumes: «${A}¦[]»")
        + service(metadata=CERTIFICATE % "a")
        + monitor("port: web, scheme: https, tlsConfig: {serverName: b.lamp-operator.svc}"),
    ),
    (
        "monitoring-not-wired[shared-certificate]",
        service(metadata=CERTIFICATE % "a") + service(name="«${A}¦b»", metadata=CERTIFICATE % "a"),
    ),
    (
        "monitoring-not-wired[shared-certificate]",
        service(metadata=CERTIFICATE % "«templated¦a»") + service(name="b", metadata=CERTIFICATE % "«templated¦a»"),
    ),
    ("monitor-rejected[client-certificate]", monitor("tlsConfig: {certFile: «${A}¦a»}")),
    ("monitor-rejected[client-certificate]", monitor("tlsConfig: {keyFile: «${A}¦a»}")),
    ("monitor-rejected[timeout]", monitor("interval: «${A}30s¦30s», scrapeTimeout: 1m")),
    ("monitor-rejected[timeout]", monitor("interval: 30s, scrapeTimeout: «${T90s}¦90s»")),
    ("metrics-security[token-file]", monitor("bearerTokenFile: «${A}¦a»")),
    ("embedded-text[regex]", monitor("relabelings: [{regex: '(a«${A}¦»'}]")),
    (
        "embedded-text[query]",
        doc(
            "ConfigMap",
            """data: {a.json: '{"expr": "up «${A}¦» 1"}'}""",
            labels='console.openshift.io/dashboard: "true"',
        ),
    ),
    ("invalid-promql[expression]", rule("alert: A, expr: «REPLACE ME¦up up»")),
    ("invalid-promql[shape]", rule("record: a, expr: up, for: «${FOR1}¦1m»")),
    ("alert-convention[record-name]", rule("record: «${A}¦a», expr: up")),
    ("alert-convention[record-name]", rule("record: 'a:total', expr: «${A}¦up»")),
    ("alert-convention[namespace]", rule("alert: A, expr: 'sum(up) «${A}¦»'")),
    ("alert-convention[pod-labels]", rule("alert: A, expr: up, annotations: {summary: «${A}¦a»}")),
    (
        "alert-convention[runbook-path]",
        rule("alert: A, expr: up, annotations: {runbook_url: 'https://github.com/«${A}¦a»'}"),
    ),
    (
        "dangling-reference[absent]",
        doc("ServiceAccount", name="«${ACCOUNT_1}¦lamp-1»", namespace="«${A}¦lamp-operator»")
        + workload(pod="serviceAccountName: lamp-2"),
    ),
    (
        "dangling-reference[absent]",
        doc("ServiceAccount", name=ALIKE[0]) + workload(pod=f"serviceAccountName: {ALIKE[1]}"),
    ),
    (
        "suspicious-value[unworkable]",
        monitor("tlsConfig: {caFile: /etc/prometheus/configmaps/serving-certs-ca-bundle/«${A}¦a»}"),
    ),
    (SERVER_CHECK, policy("podSelector: {matchExpressions: [{key: a, operator: Exists, values: «${A}¦[a]»}]}")),
    (SERVER_CHECK, doc(POLICY_BINDING, f"spec: {{validationActions: [Deny], paramRef: {{{BY_NAME_TOO}}}}}")),
    (SERVER_CHECK, doc("ValidatingWebhookConfiguration", "webhooks: [{admissionReviewVersions: [«${A}1¦v2»]}]")),
    (
        "invalid-field[value]",
        crd(schema=SET_OF_TEXTS) + "---\napiVersion: a.openshift.io/v1\nkind: Lamp\na: «[templated, templated]¦[a, a]»",
    ),
    ("alert-convention[record-name]", rule("record: 'a«${A}¦»', expr: up")),
    (
        "suspicious-rbac[resource-name]",
        doc("Namespace", name=ALIKE[0], namespace="null")
        + doc("Role", f"rules: [{{apiGroups: [''], resources: [namespaces], resourceNames: [{ALIKE[1]}]}}]"),
    ),
    ("selector-mismatch[port]", workload(WEB) + service() + monitor("targetPort: «${A}¦81»")),
    (
        "pod-isolated[closed-port]",
        workload(WEB) + service() + policy("podSelector: {}, ingress: [{ports: [{port: «${A}¦81»}]}]"),
    ),
    (
        "pod-isolated[closed-port]",
        SCRAPED
        + policy(f"podSelector: {{}}, ingress: [{{from: [{{namespaceSelector: {{}}, podSelector: {CALLED_A}}}]}}]"),
    ),
    (
        "webhook-unreachable[own-pods]",
        workload(WEB) + service() + GUARD % "objectSelector: {matchLabels: {app: «${A}¦a»}}",
    ),
    (
        "webhook-unreachable[own-pods]",
        workload(WEB)
        + service()
        + doc("Namespace", name="lamp-operator", namespace="null")
        + GUARD % "namespaceSelector: {matchLabels: {app: «${A}¦a»}}",
    ),
    ("alert-convention[severity]", rule("«record¦alert»: A, expr: up, labels: {a: b}" + OPEN)),
    ("suspicious-rbac[wrong-group]", doc("Role", f"rules: [{IN_WRONG_GROUP}«, ${{A}}¦»]")),
    (
        "suspicious-rbac[wrong-group]",
        doc("Role", f"rules: [{IN_WRONG_GROUP}, {{apiGroups: [apps], resources: [«${{A}}¦a»]}}]"),
    ),
    (
        "invalid-cel[expression]",
        doc(POLICY, "spec: {variables: [{name: a, expression: «${A}¦'1'»}], validations: [{expression: variables.a}]}"),
    ),
    ("duplicate-object[operand]", doc("ConfigMap", name="«templated¦a»") * 2),
    (
        "matches-nothing[resource]",
        doc(
            "ValidatingWebhookConfiguration",
            "webhooks: [{rules: [{apiGroups: [apps«, ${A}¦»], resources: [deploymnets]}]}]",
        ),
    ),
    ("pod-isolated[api-server]", CLIENT + policy("podSelector: {}, egress: «${A}¦[{ports: [{port: 1}]}]»")),
    (
        "pod-isolated[api-server]",
        CLIENT
        + policy("podSelector: {}, policyTypes: [Egress]")
        + policy(f"podSelector: {{}}, egress: [{{to: [{{podSelector: {{}}{OPEN}}}]}}]", "b"),
    ),
    (
        "pod-isolated[api-server]",
        CLIENT + policy(f"podSelector: {{}}, egress: [{{to: [{{namespaceSelector: {{matchLabels: {{{NAMED}}}}}}}]}}]"),
    ),
    ("pod-isolated[closed-port]", workload(WEB) + service() + policy("podSelector: {matchLabels: {app: «${A}¦a»}}")),
    ("pod-isolated[closed-port]", workload(WEB) + service() + policy("podSelector: {matchExpressions: «${A}¦[]»}")),
    (
        "pod-isolated[closed-port]",
        (workload(WEB) + service() + DENY).replace("lamp-operator", "«${A}¦a»")
        + policy("podSelector: {}, ingress: [{}]"),
    ),
    ("undeclared-port[host-network]", workload("args: [--port=80]", "hostNetwork: «${A}¦true»")),
    ("unevictable-pod[no-time-limit]", workload(pod="tolerations: [{operator: «${A}¦Exists»}]")),
    ("unschedulable-pod[host-port-taken]", workload(HOST_PORT) + workload(HOST_PORT, name="«${A}¦b»")),
    (
        "unschedulable-pod[host-port-taken]",
        workload(HOST_PORT) + workload(HOST_PORT, spec="replicas: «${A}¦1»", name="b"),
    ),
    (
        "unschedulable-pod[host-port-taken]",
        "".join(workload(f"ports: [{{containerPort: 1, hostPort: 1{OPEN}}}]", name=name) for name in "ab"),
    ),
    ("unschedulable-pod[host-port-rollout]", workload(HOST_PORT, spec="strategy: {type: «${A}¦RollingUpdate»}")),
    ("unschedulable-pod[anti-affinity-rollout]", workload(pod=APART % "{matchLabels: {app: «${A}¦a»}}")),
    (
        "unschedulable-pod[node-label]",
        workload(pod=ON_NODES % "{matchExpressions: [{key: a, operator: Exists}]}«, ${A}¦»"),
    ),
    (
        "unschedulable-pod[node-label]",
        workload()
        + doc(
            "Namespace",
            name="lamp-operator",
            namespace="null",
            metadata="annotations: {openshift.io/node-selector: «${A}¦a=b»}",
        ),
    ),
    (
        "unschedulable-pod[default-selector]",
        workload(pod="tolerations: «${A}¦[{operator: Exists}]»", kind="DaemonSet")
        + doc("Namespace", name="lamp-operator", namespace="null"),
    ),
]
