"""Tables as CSV and JSON, with every digit kept."""

import json
import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from dicesim.files.writing import csv_text


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Plain Python values, with None for one that is missing or unbounded."""
    return [
        {str(column): None if is_blank(value) else value for column, value in row.items()}
        for row in table.to_dict("records")
    ]


def is_blank(value: Any) -> bool:
    return value is pd.NA or (isinstance(value, float) and not math.isfinite(value))


def csv_of(table: pd.DataFrame) -> str:
    return csv_text(list(table.columns), (list(row.values()) for row in rows_of(table)))


def json_of(about: Mapping[str, Any], table: pd.DataFrame) -> str:
    return json.dumps({**about, "table": rows_of(table)}, indent=2, ensure_ascii=False) + "\n"
