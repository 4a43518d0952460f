"""`why`: which clusters get an object, and what keeps it off the others."""
