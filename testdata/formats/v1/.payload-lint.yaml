version: 1
release: "4.20"
component: shade
paths:
- path: manifests
  exclude: ["*.orig"]
index: index.json
baseline: baseline.json
fail-on: error
select: [needs]
rules:
  missing-capability: warning
ignore:
- rule: missing-capability
  kind: Lamp
  name: desk
  reason: It stands for an ignore.
declare:
  capabilities: [Lighting]
