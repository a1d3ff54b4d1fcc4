"""How compiled code sees records and their rows: as bare pointers, with typed fields.

numba's own records would do, but these are faster. An index is never wrapped round, and every
access is tagged with its field, so that LLVM knows that a store to one field changes no other.
They also behave as the plain-Python proxies do: narrow integers are read as 64 bits, and a
checked build refuses a negative index and a store that does not fit.
"""

from dicesim.engine.backend.native import access, iteration, type_checks
from dicesim.engine.backend.native.pointers import type_of

__all__ = ["access", "iteration", "type_checks", "type_of"]  # The first three register with numba.
