"""The error with which our types refuse a kernel."""

import re

import numba


def refusal(cause: str) -> Exception:
    """An error whose cause can be found again among numba's own words."""
    error: Exception = numba.TypingError(f"[[[{cause}]]]")
    return error


def refusal_in(message: str) -> str | None:
    found = re.search(r"\[\[\[(.*?)\]\]\]", message, re.DOTALL)
    return " ".join(found[1].split()) if found else None
