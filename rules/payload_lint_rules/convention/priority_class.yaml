name: priority-class
level: note
default: false
documentation: |
  A platform pod without a platform priority class.

  Without `system-cluster-critical`, `system-node-critical` or `openshift-user-critical`, users' pods can preempt it.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
  +  priorityClassName: system-cluster-critical
     containers: [{name: operator, image: example.com/lamp}]
  ```
code: absent
summary: It has none of the platform classes.
openshift-ci: true
each: pod
facts: {accepted: platform_priority_classes}
require: accepted.exists(glob, self.?priorityClassName.orValue("").matches("^" + glob.replace("*", ".*") + "$"))
at: priorityClassName
message: "{{ title }} has no platform priority class"
effect: users' pods can preempt it
remedy: use {{ accepted.join(" or ") }}
