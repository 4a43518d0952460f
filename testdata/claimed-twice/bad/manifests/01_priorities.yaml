apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: lamp-low}
globalDefault: true
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: lamp-high}
globalDefault: true
