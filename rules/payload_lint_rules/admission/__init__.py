"""CEL, and the policies and webhooks through which the CVO's own writes pass."""
