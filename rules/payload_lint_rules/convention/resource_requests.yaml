name: resource-requests
level: note
default: false
documentation: |
  A container that requests no memory or no CPU.

  The scheduler then counts it as free, and it is the first to starve. CPU is waived for a pod that is annotated for
  workload partitioning.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
     containers:
     - name: operator
       image: example.com/lamp
  +    resources: {requests: {cpu: 10m, memory: 50Mi}}
  ```
each: pod
fields: [containers.*]
facts: {exempt: resource_convention_exempt}
cases:
- code: cpu
  summary: It requests no CPU.
  openshift-ci: true
  require: >-
    sign(quantity(string(self.?resources.?requests.?cpu.orValue("0")))) != 0
    || template.?metadata.?annotations[?"target.workload.openshift.io/management"].orValue("") != ""
    || written.object.metadata.?namespace.orValue("") in exempt
  at: resources.requests.cpu
  message: the container "{{ self.name }}" of {{ title }} requests no cpu
  effect: it will be the first to starve on a busy node
  remedy: request the CPU that it usually uses
- code: memory
  summary: It requests no memory.
  openshift-ci: true
  require: >-
    sign(quantity(string(self.?resources.?requests.?memory.orValue("0")))) != 0
    || written.object.metadata.?namespace.orValue("") in exempt
  at: resources.requests.memory
  message: the container "{{ self.name }}" of {{ title }} requests no memory
  effect: it will be among the first to be evicted
  remedy: request the memory that it usually uses
- code: tiny-cpu
  summary: It requests less than 5m of CPU.
  require: >-
    [quantity(string(self.?resources.?requests.?cpu.orValue("0")))].all(cpu,
      sign(cpu) <= 0 || !cpu.isLessThan(quantity("5m")))
    || written.object.metadata.?namespace.orValue("") in exempt
  at: resources.requests.cpu
  message: the container "{{ self.name }}" of {{ title }} requests under 5m
  effect: it will get almost no CPU on a busy node
  remedy: request at least 5m
