"""What OpenShift's own tests ask of platform components. The CVO enforces none of it."""
