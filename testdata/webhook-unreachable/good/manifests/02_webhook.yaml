apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: lamp
  annotations: {service.beta.openshift.io/inject-cabundle: "true"}
webhooks:
- name: check.lamp.example.com
  clientConfig:
    service: {name: lamp, namespace: openshift-lamp}
