apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: lamp.v1.4.0
  annotations:
    alm-examples: |
      [
        {
          "apiVersion": "example.com/v1",
          "kind": "Lamp",
          "spec": {"watts": 9}
        }
      ]
