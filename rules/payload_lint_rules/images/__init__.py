"""Images and versions that `oc adm release new` does not fill in."""
