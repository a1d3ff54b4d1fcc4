"""Plays ranges of whole games, and tallies them."""
