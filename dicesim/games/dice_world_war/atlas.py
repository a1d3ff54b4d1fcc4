"""The data on the real world that ships in the package. `scripts/build_world.py` makes it."""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np

_DATA = Path(__file__).parent / "data"
WORLD_FILE = _DATA / "world.csv"
_EVERYDAY = {"GBR": ["UK", "Britain"], "USA": ["US"], "NLD": ["Holland"], "ARE": ["UAE"]}


def _json(name: str) -> Any:
    return json.loads((_DATA / name).read_bytes())


@functools.cache
def other_names() -> dict[str, list[str]]:
    """By code, in the order of the rows and columns of `metres`."""
    names = _json("names.json")
    return {code: [*others, *_EVERYDAY.get(code, ())] for code, others in names.items()}


@functools.cache
def metres() -> np.ndarray[Any, Any]:
    """From outline to outline."""
    return np.asarray(np.load(_DATA / "metres.npy"))


@functools.cache
def outlines() -> dict[str, list[np.ndarray[Any, Any]]]:
    """By code: rings of longitude and latitude."""
    rings = _json("outlines.json")
    return {code: [np.reshape(ring, (-1, 2)) for ring in rings[code]] for code in rings}
