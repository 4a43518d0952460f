"""What each OpenShift release knows and provides: data files and their loaders."""
