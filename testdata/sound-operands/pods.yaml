apiVersion: apps/v1
kind: Deployment
metadata:
  name: bulb
  namespace: lamp
  ownerReferences: [{kind: ClusterVersion}]
spec:
  replicas: 4
  minReadySeconds: 700
  progressDeadlineSeconds: 900
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: bulb}
    matchExpressions: [{key: tier, operator: In, values: [front]}, {key: old, operator: DoesNotExist}]
  template:
    metadata:
      labels: {app: bulb, tier: front}
    spec:
      priorityClassName: system-cluster-critical
      hostUsers: true
      hostNetwork: false
      shareProcessNamespace: true
      hostPID: false
      nodeSelector: {node-role.kubernetes.io/master: "", kubernetes.io/os: linux}
      tolerations:
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      - {operator: Exists, effect: NoExecute, tolerationSeconds: 5}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: bulb}}}
      initContainers:
      - name: starter
        image: a
        restartPolicy: Always
        startupProbe: {exec: {command: [ready]}}
      containers:
      - name: bulb
        image: a
        terminationMessagePolicy: FallbackToLogsOnError
        command: [/bin/sh, -c]
        args: [bulb --colour=$COLOUR --config=/etc/bulb/settings.yaml]
        resources: {requests: {cpu: 10m, memory: 50Mi}}
        securityContext: {allowPrivilegeEscalation: false, privileged: false}
        env:
        - {name: COLOUR, value: amber}
        - {name: COLOUR, value: amber}
        - {name: SIZE, valueFrom: {configMapKeyRef: {name: sizes, key: large, optional: true}}}
        - {name: SHADE, value: $(COLOUR)}
        - {name: NODE, value: "", valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        ports:
        - {name: web, containerPort: 8080, hostPort: 9000}
        - {name: quic, containerPort: 8080, hostPort: 9000, protocol: UDP}
        livenessProbe: {httpGet: {port: web, scheme: HTTPS}}
        readinessProbe: {httpGet: {port: web, scheme: HTTPS}}
        volumeMounts: [{name: settings, mountPath: /etc/bulb}]
      - name: second
        image: a
        command: [second]
        args: [--config=/etc/second/settings.yaml]
        ports: [{containerPort: 8081}]
        volumeMounts: [{name: settings, mountPath: /etc/second/settings.yaml, subPath: settings.yaml}]
      volumes:
      - name: settings
        configMap: {name: settings, items: [{key: all, path: settings.yaml}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: lamp}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  template:
    spec:
      hostNetwork: true
      containers:
      - {name: agent, image: a, args: [--port=9700], ports: [{containerPort: 9700, hostPort: 9700}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: bulb, namespace: lamp}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: bulb}}}
---
apiVersion: v1
kind: Pod
metadata: {name: bulbs, namespace: lamp, labels: {app: bulbs}}
spec:
  priorityClassName: hypershift-control-plane
  nodeSelector: {node-role.kubernetes.io/master: ""}
  containers: [{name: a, image: a}]
