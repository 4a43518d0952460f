apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: lamp.v1.4.0
  annotations:
    olm.skipRange: '>=1.2 <1.4'
