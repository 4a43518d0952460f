apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: lamp
webhooks:
- name: check.lamp.example.com
  clientConfig:
    service: {name: lamp, namespace: openshift-lamp}
