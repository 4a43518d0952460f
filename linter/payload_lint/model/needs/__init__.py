"""What each manifest needs, who provides it, and on which clusters nobody does."""
