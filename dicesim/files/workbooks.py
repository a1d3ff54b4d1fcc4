"""The sheets of a workbook, with each cell as the designer sees it."""

import contextlib
import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dicesim.errors import InputError
from dicesim.files import ods, xlsx
from dicesim.files.sheet_cells import MAX_COLUMNS, Continued, Line, Value

_MAX_UNPACKED_BYTES = 50_000_000
_MAX_SHEET_ROWS = 100_000


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    lines: Iterator[Line]  # those with something in them


def sheets_in(content: bytes, file: str) -> list[Sheet]:
    with _unless_damaged(file):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            limit = _MAX_UNPACKED_BYTES // 10**6
            raise InputError(f"{file}: holds more than the limit of {limit} MB when unpacked.")
        is_ods = "content.xml" in archive.namelist()
        found = ods.sheets_in(archive) if is_ods else xlsx.sheets_in(content, archive)
        return [Sheet(name, is_hidden, _unmerged(rows, file)) for name, is_hidden, rows in found]


def _unmerged(rows: Iterable[tuple[Line, dict[int, tuple[int, int]]]], file: str) -> Iterator[Line]:
    """A merged cell counts for all that it covers. `rows` has the height and width of each."""
    carried: dict[int, tuple[int, Value]] = {}  # by column: down to which row, and what
    with _unless_damaged(file):
        for (number, cells), merges in rows:
            from_above = {at for at, merge in carried.items() if number < merge[0]}
            for at, (height, width) in merges.items():
                for column in range(at, min(at + width, MAX_COLUMNS)):
                    carried[column] = (number + height, cells[at] if at < len(cells) else "")
            carried = {at: merge for at, merge in carried.items() if number < merge[0]}
            cells = cells + [""] * (max(carried, default=-1) + 1 - len(cells))
            for at, (_, value) in carried.items():
                cells[at] = value
            if any(cell != "" for cell in cells):
                if number > _MAX_SHEET_ROWS:
                    raise InputError(f"{file}: has cells below row {_MAX_SHEET_ROWS:,}.")
                yield number, Continued(cells, from_above) if from_above else cells


@contextlib.contextmanager
def _unless_damaged(file: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # A damaged file raises a dozen kinds.
        raise InputError(
            f"{file}: this is not an .xlsx or .ods workbook, or it is damaged."
        ) from None
