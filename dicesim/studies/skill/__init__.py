"""The ladder of bots, and the drama of single games."""
