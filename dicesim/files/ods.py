"""Reads the workbooks of LibreOffice (OpenDocument)."""

import xml.etree.ElementTree as ET
import zipfile
from collections.abc import Iterator

from dicesim.files.sheet_cells import MAX_COLUMNS, NO_STORED_VALUE, Percentage, Value, of_text
from dicesim.files.xlsx import Merges, Rows

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)


def sheets_in(archive: zipfile.ZipFile) -> Iterator[tuple[str, bool, Rows]]:
    """Each one's name, whether it is hidden, and its rows."""
    document = ET.fromstring(archive.read("content.xml"))
    hiding = {
        style.get(f"{_STYLE}name")
        for style in document.iter(f"{_STYLE}style")
        if any(part.get(f"{_TABLE}display") == "false" for part in style)
    }
    for sheet in document.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        yield (
            sheet.get(f"{_TABLE}name", ""),
            sheet.get(f"{_TABLE}style-name") in hiding,
            _rows(sheet),
        )


def _rows(sheet: ET.Element) -> Rows:
    """Equal neighbours are stored once, with their number. The last empty row has a million."""
    number = 1
    for row in sheet.iter(f"{_TABLE}table-row"):
        cells: list[Value] = []
        merges: Merges = {}
        for cell in row:
            spans = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if max(spans) > 1:
                merges[len(cells)] = spans
            room = MAX_COLUMNS - len(cells)
            cells += [_value_of(cell)] * min(_count(cell, "columns-repeated"), room)
        times = _count(row, "rows-repeated")
        is_empty = all(cell == "" for cell in cells)
        for repeat in range(1 if is_empty else times):
            yield (number + repeat, cells), merges
        number += times


def _count(element: ET.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _value_of(cell: ET.Element) -> Value:
    paragraphs, kind = cell.findall(f"{_TEXT}p"), cell.get(f"{_OFFICE}value-type")
    for space in cell.iterfind(f".//{_TEXT}s"):
        space.text = " "
    shown = of_text(" ".join("".join(paragraph.itertext()) for paragraph in paragraphs))
    if type(shown) is not str:  # An error is stored as a 0.
        return shown
    if kind in ("float", "currency", "percentage"):
        number = float(cell.attrib[f"{_OFFICE}value"])
        return Percentage(number) if kind == "percentage" else number
    if kind == "boolean":  # Its text is in the user's language.
        return cell.attrib[f"{_OFFICE}boolean-value"]
    if cell.get(f"{_TABLE}formula") and kind is None and not paragraphs:
        return NO_STORED_VALUE
    return shown
