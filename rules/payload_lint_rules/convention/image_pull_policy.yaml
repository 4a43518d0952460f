name: image-pull-policy
level: note
default: false
documentation: |
  A container that does not pull its image only when the node lacks it.

  A release's images are pinned by digest. `Always` only makes every restart depend on the registry.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
     containers:
     - name: operator
       image: example.com/lamp
  -    imagePullPolicy: Always
  ```
code: not-if-not-present
summary: The policy is `Always` or `Never`.
openshift-ci: true
each: container
require: '!(self.?imagePullPolicy.orValue("") in ["Always", "Never"])'
at: imagePullPolicy
message: the container "{{ self.name }}" of {{ title }} has the pull policy {{ self.imagePullPolicy }}
effect: whether a restart succeeds will depend on the registry, or on what the node has
remedy: write IfNotPresent
fingerprint: "{{ self.name }}"
