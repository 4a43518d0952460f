"""The Common Expression Language, as the Kubernetes API server compiles and runs it. It knows nothing of OpenShift."""
