apiVersion: v1
kind: ServiceAccount
metadata: {name: lamp, namespace: openshift-lamp}
