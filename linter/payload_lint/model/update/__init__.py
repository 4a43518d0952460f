"""What an update really does: what the server stores, what the CVO merges into it, and what clusters then hold."""
