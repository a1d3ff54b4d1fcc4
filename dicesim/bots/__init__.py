"""Bots that play any game.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""
