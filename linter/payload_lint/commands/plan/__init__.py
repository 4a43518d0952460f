"""`plan`: what the CVO applies on one cluster, and in what order."""
