"""Objects that are applied on clusters that lack something that they need."""
