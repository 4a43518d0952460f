"""How the CVO compares kinds that it has no Go type for."""

NOT_COMPARED = ("apiVersion", "kind", "metadata", "status")
