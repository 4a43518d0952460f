apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: openshift-lamp}
data:
  images.json: '{"lamp" "example.com/lamp"}'
