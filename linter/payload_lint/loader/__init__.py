"""From the settings to a Payload: which files, which release, which component, and what came before."""
