"""Plays a study's cells."""
