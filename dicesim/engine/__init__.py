"""The game contract, and the machinery that plays any game that meets it.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""
