apiVersion: v1
kind: ConfigMap
metadata: {name: lamp-settings, namespace: openshift-lamp}
