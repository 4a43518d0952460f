apiVersion: v1
kind: Pod
metadata: {name: lamp, namespace: default}
spec:
  containers:
  - name: proxy
    args: ["--secure-listen-address=:8443", "--upstream=http://127.0.0.1:8080/"]
