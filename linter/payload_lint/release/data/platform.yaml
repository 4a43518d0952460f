# What runs on every cluster, though no manifest of the payload shows it. The format is that of releases.yaml.

dns:  # the pods that answer for the cluster's DNS Service; `labels` are all that they have
- names: [openshift-dns]
  port: 5353
  port_name: dns
  labels: {dns.operator.openshift.io/daemonset-dns: default}
  why: A policy sees the pod's own port, to which the Service's port 53 is translated.

host_ports:  # `names` are TCP ports unless a `protocol` is given, and pods in the `namespaces` are the holder itself
- {names: [10248, 10250], holder: the kubelet, namespaces: [], why: Its health and its API.}
- {names: [9537], holder: CRI-O, namespaces: [], why: Its metrics.}
- {names: [9100], holder: node-exporter, namespaces: [openshift-monitoring], why: It runs on every node.}
- {names: [9001], holder: the machine-config daemon, namespaces: [openshift-machine-config-operator], why: It runs on every node.}
- {names: [9103], holder: OVN-Kubernetes, namespaces: &network [openshift-ovn-kubernetes, openshift-sdn, openshift-kube-proxy], why: The metrics of each node. The other network plug-ins never run beside it.}
- {names: [9105], holder: OVN-Kubernetes, namespaces: *network, since: "4.10", why: The metrics of ovn-controller.}
- {names: [6081], protocol: UDP, holder: OVN-Kubernetes, namespaces: *network, why: The tunnels between nodes.}
- {names: [9108], holder: OVN-Kubernetes, namespaces: *network, control_plane: true, since: "4.14", why: The metrics of its control plane.}
- {names: [2379, 2380, 9978, 9979], holder: etcd, namespaces: [openshift-etcd], control_plane: true, why: A static pod.}
- {names: [6080, 6443, 17697], holder: the API server, namespaces: [openshift-kube-apiserver], control_plane: true, why: A static pod.}
- {names: [10257, 10357], holder: the controller manager, namespaces: [openshift-kube-controller-manager], control_plane: true, why: A static pod.}
- {names: [10259], holder: the scheduler, namespaces: [openshift-kube-scheduler], control_plane: true, why: A static pod.}
- {names: [22623, 22624], holder: the machine-config server, namespaces: [openshift-machine-config-operator], control_plane: true, why: New nodes boot from it.}

kubelet_directories:  # where the volumes of other pods are mounted
- names: [/var/lib/kubelet, /var/lib/kubelet/pods]
  why: Their parents are not listed, as CRI-O itself turns on propagation for a mount that holds its storage.

pod_labels:  # labels that count only on a pod
- names: [hypershift.openshift.io/need-management-kas-access, hypershift.openshift.io/need-metrics-server-access]
  why: HyperShift's NetworkPolicies select pods by them.
