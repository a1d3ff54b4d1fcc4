"""The command line: parses arguments and prints.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""
