spec:
  overrides:
  - {group: "", kind: ConfigMap, namespace: default, name: lamp-settings, unmanaged: true}
