"""Rewrites a designer's ordinary Python, on its syntax tree, into what numba can compile."""
