"""Intervals and stopping rules. Knows nothing of games.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""
