"""What a payload's own CRDs, policies and webhooks ask of the CVO's writes."""
