"""The language server. It needs pygls, which is an optional extra."""
