name: read-only-root
level: note
default: false
documentation: |
  A container whose root file system is writable.

  OpenShift asks every platform container to say `readOnlyRootFilesystem: true`, or `false` where it must write.
  Scratch files go in an `emptyDir`.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
     containers:
     - name: operator
       image: example.com/lamp
  +    securityContext: {readOnlyRootFilesystem: true}
  ```
code: writable
summary: It does not set `readOnlyRootFilesystem`.
each: container
require: self.?securityContext.?readOnlyRootFilesystem.hasValue()
at: securityContext.readOnlyRootFilesystem
message: the container "{{ self.name }}" of {{ title }} has a writable root file system
effect: an intruder could change the container's programs
remedy: "set readOnlyRootFilesystem: true"
fingerprint: "{{ self.name }}"
