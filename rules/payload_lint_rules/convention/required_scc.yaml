name: required-scc
level: note
default: false
documentation: |
  A pod that does not pin its security context constraint.

  Without `openshift.io/required-scc`, a constraint that an administrator adds can be chosen for it, and break it.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata:
     name: lamp
     namespace: default
  +  annotations: {openshift.io/required-scc: restricted-v2}
   spec:
     containers: [{name: operator, image: example.com/lamp}]
  ```
code: absent
summary: The pod lacks the annotation.
openshift-ci: true
each: pod
require: template.?metadata.?annotations[?"openshift.io/required-scc"].orValue("") != ""
at: template.metadata.annotations.openshift\.io/required-scc
message: the pods of {{ title }} lack openshift.io/required-scc
effect: a constraint that an administrator adds may be chosen for them
remedy: name the least constraint that fits
