"""Small helpers that know nothing of OpenShift."""
