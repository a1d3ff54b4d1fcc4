"""Experiment files, stored results and the gate for CI.

Private: only the names in ``dicesim.__all__`` are kept from release to release.
"""
