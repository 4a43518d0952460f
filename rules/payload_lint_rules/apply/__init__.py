"""Objects that the CVO or the API server cannot apply, or that do not work once applied."""
