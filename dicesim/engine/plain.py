"""Proxies that let a kernel run as plain Python with the arithmetic of compiled code.

NumPy scalars overflow where compiled code widens, so the proxies yield Python numbers. They
also refuse what compiled code would get wrong in silence: an index out of range, negative
ones included, and a store that does not fit its field.
"""

import operator
from types import SimpleNamespace
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """A proxy over the same memory, for a record, an array or a named tuple of them."""
    if isinstance(value, np.void):
        return _PlainRecord(value)
    if isinstance(value, np.ndarray):
        return _PlainArray(value)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*map(plain, value))
    return value.item() if isinstance(value, np.generic) else value


def constants(record: Any) -> Any:
    """A record of numbers as a copy that is quick to read from Python."""
    return SimpleNamespace(**dict(zip(record.dtype.names, record.item(), strict=True)))


def _storable(value: Any, dtype: np.dtype[Any]) -> Any:
    # NumPy refuses a Python integer that is too large, but would truncate a float.
    return operator.index(value) if dtype.kind == "i" else value


class _PlainRecord:
    def __init__(self, record: np.void) -> None:
        self.__dict__["_record"] = record

    def __getattr__(self, name: str) -> Any:
        if name not in self._record.dtype.fields:
            raise AttributeError(f"the record has no field {name!r}")
        value = plain(self._record[name])
        if isinstance(value, _PlainRecord | _PlainArray):
            self.__dict__[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self._record[name] = _storable(value, self._record.dtype[name])


class _PlainArray:
    def __init__(self, values: np.ndarray[Any, Any]) -> None:
        self._values = np.asarray(values)
        self._holds_numbers = values.ndim == 1 and values.dtype.names is None
        self._rows: dict[int, Any] = {}

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, index: int) -> Any:
        self._check(index)
        if self._holds_numbers:
            return self._values.item(index)
        if index not in self._rows:
            self._rows[index] = plain(self._values[index])
        return self._rows[index]

    def __setitem__(self, index: int, value: Any) -> None:
        self._check(index)
        self._values[index] = _storable(value, self._values.dtype)

    def _check(self, index: int) -> None:
        if not 0 <= operator.index(index) < len(self._values):
            raise IndexError(f"index {index} is outside 0 to {len(self._values) - 1}")
