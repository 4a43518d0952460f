name: resource-limits
level: note
default: false
documentation: |
  A container with a CPU or memory limit.

  Platform components grow with the cluster, and a limit turns that into throttling or a crash loop.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
     containers:
     - name: operator
       image: example.com/lamp
  -    resources: {limits: {memory: 50Mi}}
  +    resources: {requests: {memory: 50Mi}}
  ```
each: container
facts: {exempt: resource_convention_exempt}
openshift-ci: true
remedy: remove the limit
cases:
- code: cpu
  summary: It limits CPU.
  require: '!self.?resources.?limits.?cpu.hasValue() || written.object.metadata.?namespace.orValue("") in exempt'
  at: resources.limits.cpu
  message: the container "{{ self.name }}" of {{ title }} limits its cpu
  effect: it will be throttled on a large cluster
- code: memory
  summary: It limits memory.
  require: '!self.?resources.?limits.?memory.hasValue() || written.object.metadata.?namespace.orValue("") in exempt'
  at: resources.limits.memory
  message: the container "{{ self.name }}" of {{ title }} limits its memory
  effect: it will be killed when the cluster outgrows the limit
