name: termination-message-policy
level: note
default: false
documentation: |
  A container whose crash leaves no message in the pod's status.

  With `FallbackToLogsOnError`, the end of the log survives the container.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
     containers:
     - name: operator
       image: example.com/lamp
  +    terminationMessagePolicy: FallbackToLogsOnError
  ```

  Fix safety: safe. It changes only what a crashed container reports.
code: not-fallback
summary: The policy is not `FallbackToLogsOnError`.
openshift-ci: true
each: container
require: self.?terminationMessagePolicy.orValue("") == "FallbackToLogsOnError"
at: terminationMessagePolicy
message: the container "{{ self.name }}" of {{ title }} does not fall back to its log
effect: its status will not say why it crashed
remedy: "set terminationMessagePolicy: FallbackToLogsOnError"
fix: {value: FallbackToLogsOnError}
