"""Finding the rules, choosing among them, and running them."""
