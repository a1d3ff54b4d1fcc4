"""All that imports numba or llvmlite. Its whole source is part of the compile cache's key."""
