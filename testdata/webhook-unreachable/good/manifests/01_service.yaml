apiVersion: v1
kind: Service
metadata:
  name: lamp
  namespace: openshift-lamp
  annotations: {service.beta.openshift.io/serving-cert-secret-name: lamp-tls}
