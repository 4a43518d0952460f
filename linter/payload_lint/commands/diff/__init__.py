"""What a change does, and to which clusters."""
