apiVersion: apps/v1
kind: Deployment
metadata:
  name: lamp
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
spec:
  selector: {matchLabels: {app: lamp}}
  template:
    metadata:
      labels: {app: lamp}
    spec:
      serviceAccount: new
      nodeSelector: {}
      tolerations: [{operator: Exists, effect: NoExecute}]
      securityContext: {runAsNonRoot: true, supplementalGroups: [8]}
      initContainers: [{name: first, image: example.com/lamp}, {name: second, image: example.com/lamp}]
      containers:
      - name: operator
        image: example.com/lamp
        imagePullPolicy: IfNotPresent
        securityContext: {runAsGroup: 2}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: lamp
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
data: {kept: "1"}
---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata:
  name: lamp
  namespace: default
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
spec:
  tags:
  - {name: latest, referencePolicy: {type: Local}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: lamp
  annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
  labels: {colour: violet}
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
