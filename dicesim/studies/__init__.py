"""One module for each question that a designer can ask.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""
