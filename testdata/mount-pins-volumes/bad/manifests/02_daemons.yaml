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
