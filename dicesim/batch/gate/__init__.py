"""Judges a result against a stored one, and against its targets."""
