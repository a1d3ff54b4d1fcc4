"""Reading files as people save them, and writing them safely.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""
