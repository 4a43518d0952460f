name: mount-pins-volumes
level: warning
documentation: |
  A long-lived pod that mounts the kubelet's directory with no propagation.

  The container gets a copy of every volume that is mounted on the node when it starts, and never sees one unmounted.
  The disks of pods that have gone then cannot be detached. Jobs and init containers end, and so are not reported.

  ```diff
   # manifests/02_daemons.yaml
   apiVersion: apps/v1
   kind: DaemonSet
   metadata: {name: lamp, namespace: default}
   spec:
     template:
       spec:
         volumes: [{name: kubelet, hostPath: {path: /var/lib/kubelet}}]
         containers:
         - name: lamp
           volumeMounts:
           - name: kubelet
             mountPath: /host/kubelet
  +          mountPropagation: HostToContainer
  ```
code: private
summary: The mount has no `mountPropagation`, or has `None`.
kinds: [DaemonSet, Deployment, StatefulSet, ReplicaSet]
each: pod
fields: [containers.*.volumeMounts.*]
facts: {directories: platform/kubelet_directories}
require: >-
  !template.spec.?volumes.orValue([]).exists(volume,
    has(volume.hostPath) && volume.name == self.name
    && (volume.hostPath.path + "/" + self.?subPath.orValue("")).split("/").filter(part, part != "").map(part, "/" + part)
       .join("") in directories)
  || self.?mountPropagation.orValue("None") != "None"
  || has(self.subPathExpr)
at: mountPropagation
message: "{{ title }} mounts the kubelet's directory at {{ self.mountPath }}, with no propagation"
effect: it will keep other pods' volumes mounted, so that they cannot be detached
remedy: "set mountPropagation: HostToContainer"
fingerprint: "{{ self.name }}"
