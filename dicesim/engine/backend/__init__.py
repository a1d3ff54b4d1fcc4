"""All that uses numba or llvmlite."""
