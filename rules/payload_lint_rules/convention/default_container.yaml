name: default-container
level: note
default: false
documentation: |
  A pod whose logs, by default, are those of its proxy.

  `oc logs` and `oc exec` take the first container, unless `kubectl.kubernetes.io/default-container` names another.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
     containers:
  -  - {name: kube-rbac-proxy, image: example.com/proxy}
     - {name: operator, image: example.com/lamp}
  +  - {name: kube-rbac-proxy, image: example.com/proxy}
  ```
code: sidecar-first
summary: The first container is a proxy, and no other is named as the default.
each: pod
facts: {proxies: conventions/proxy_containers}
require: >-
  template.?metadata.?annotations[?"kubectl.kubernetes.io/default-container"].orValue("") != ""
  || [written.self.?containers.orValue([]).map(c,
       proxies.exists(proxy, (c.?name.orValue("") + " " + c.?image.orValue("")).contains(proxy)))
     ].all(are_proxies, !(false in are_proxies) || !are_proxies[0])
at: template.metadata.annotations.kubectl\.kubernetes\.io/default-container
message: the default container of {{ title }} is the proxy "{{ self.containers[0].name }}"
effect: oc logs and oc exec will go to the proxy
remedy: >-
  annotate the pod kubectl.kubernetes.io/default-container: {{ self.containers.filter(c,
  !proxies.exists(proxy, (c.name + " " + c.?image.orValue("")).contains(proxy)))[0].name }}
