"""The links of an operator's chain, one to a module. Each has a function that finds its breaks in a payload."""
