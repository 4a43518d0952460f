"""What happens to a manifest whose annotations are wrong."""

NOWHERE = "the CVO applies it on no cluster"
