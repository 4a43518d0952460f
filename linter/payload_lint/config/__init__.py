"""The config file, the command line's options, and the description of one cluster."""
