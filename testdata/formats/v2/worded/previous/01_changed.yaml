apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
  labels: {colour: amber}
spec:
  selector: {matchLabels: {app: lamp}}
  template:
    metadata:
      labels: {app: lamp, shade: old}
    spec:
      serviceAccountName: old
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{key: dim, operator: Exists}, {operator: Exists, effect: NoSchedule}]
      securityContext: {runAsNonRoot: true, supplementalGroups: [7], fsGroup: 7}
      initContainers: [{name: second, image: example.com/lamp}]
      containers:
      - name: operator
        image: example.com/lamp
        imagePullPolicy: Always
        securityContext: {runAsGroup: 1}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
data: {kept: "1", gone: "2"}
---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata:
  name: lamp
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
spec:
  tags:
  - {name: latest, referencePolicy: {type: Source}}
  - {name: former}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: lamp
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
  labels: {colour: amber}
value: 1
preemptionPolicy: Never
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: shade
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
value: 1
preemptionPolicy: Never
description: old
