"""A table is read the same however it was saved, and what is ambiguous is named."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dicesim import InputError
from dicesim.files.tables import Column, read_table
from dicesim.files.text import decode
from dicesim.files.writing import csv_text
from tests.files.workbooks import xlsx

COLUMNS = (
    Column("name"),
    Column("population", bounds=(0, 10**12), whole=True),
    Column("lat", bounds=(-90, 90)),
    Column("ruler", required=False),
)
CLEAN = "name,population,lat\nCôte,1200000,50.5\nNA,7,-4.25\n007,0,0\n"
EXPECTED = [("Côte", 1_200_000, 50.5), ("NA", 7, -4.25), ("007", 0, 0)]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
reusing_the_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


SAVED = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("ô", "o\u0302"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "decimal commas": SEMICOLONS,
    "decimal commas and grouping": SEMICOLONS.replace("1200000", "1.200.000"),
    "a declared separator": f"sep=;\n{SEMICOLONS}",
    "grouping": CLEAN.replace("1200000", '"1,200,000"'),
    "grouping by spaces": CLEAN.replace("1200000", "1\u202f200\u202f000"),
    "an exponent": CLEAN.replace("1200000", "1.2E+06"),
    "a real minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "capitals": CLEAN.replace("name,population", "NAME,Population"),
    "another order": "lat,name,population\n50.5,Côte,1200000\n-4.25,NA,7\n0,007,0",
    "extra columns": CLEAN.replace("\n", ",notes,\n"),
    "a title": f"My world,,\n\n{CLEAN}",
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "stray spaces": CLEAN.replace(",", " ,\u00a0"),
    "a workbook": xlsx(
        one=[["Notes"]], two=[["A title"], [], ["Name", "Population", "Lat"], *EXPECTED]
    ),
}


def read(file, limit=100):
    rows = read_table(file, COLUMNS, limit, "rows")
    return [(row.text["name"], row.numbers["population"], row.numbers["lat"]) for row in rows]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_is_read_however_it_was_saved(write, content):
    assert read(write("world.csv", content)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name;population;lat\nA;5;1,200\nB;1.200;1.5\nC;5;1,5", None),
        ("name,population,lat\nA,1,200,000,5", "row 2: more cells than the header"),
        ('name,population,lat\n"A,1,5\nB,2,3', "row 2: a quote"),
        ('name,population,lat\n"A,1,5\n', "row 2: a quote"),
        ("name,population,lat\nA,1.5,5", 'row 2: population "1.5" is not a whole number'),
        ("name,population,lat\nA,inf,5", 'row 2: population "inf" is not a number'),
        ("name;population;lat\nA;1.000;5", 'row 2: population "1.000" could be 1 or 1000'),
        ("name,population\nA,1", 'the column "lat" is missing'),
        ("name,population,lat,rulr\nA,1,1,B", 'Did you mean "ruler"'),
        ("name,population,lat,Lat\nA,1,1,2", 'two columns are "lat"'),
        (f"{CLEAN * 3}A\x1b[31m,1,1", "control character"),
        ("name,population,lat\n", "no rows below the header"),
        ("", "no header row"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
        (SAVED["a workbook"][:500], "damaged"),
        (b"\xd0\xcf\x11\xe0", r"Save it as \.xlsx"),
        (CLEAN + "A,1,1\n" * 98, "more than the limit of 100 rows"),
        (" " * 8_000_001, "larger than the limit of 8 MB"),
    ],
    # A workbook holds the time of day, and parallel workers must agree on the ids.
    ids=lambda value: "bytes" if isinstance(value, bytes) else str(value)[:40],
)
def test_what_is_ambiguous_or_broken_is_named(write, content, message):
    file = write("world.csv", content)
    if message is None:  # Only one reading of each number is within its column's range.
        assert read(file) == [("A", 5, 1.2), ("B", 1200, 1.5), ("C", 5, 1.5)]
    else:
        with pytest.raises(InputError, match=rf"world\.csv.*{message}"):
            read(file)


NAMES = st.text("abé07=+-@',;|\"<$", min_size=1, max_size=6)
ROWS = st.lists(
    st.tuples(NAMES, st.integers(0, 10**12), st.integers(-9000, 9000).map(lambda n: n / 100)),
    min_size=1,
    max_size=6,
)


@reusing_the_folder
@given(ROWS)
def test_what_is_written_is_read_back_and_holds_no_formula(write, rows):
    text = csv_text(["name", "population", "lat"], rows)
    assert read(write("world.csv", text)) == rows
    assert not any(name[0] in "=+-@" for name, *_ in csv.reader(io.StringIO(text)))


@reusing_the_folder
@given(
    ROWS.filter(lambda rows: not any(name.startswith("'") for name, *_ in rows)),
    st.sampled_from([",.", ";,", "\t.", "\t,"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_any_table_in_any_dialect(write, rows, marks, encoding, newline, quoting, grouped):
    text, swap = io.StringIO(), str.maketrans(".,", ",." if marks[1] == "," else ".,")
    writer = csv.writer(text, delimiter=marks[0], lineterminator=newline, quoting=quoting)
    writer.writerow(["Lat", "Name", "Population"])
    for name, people, lat in rows:
        count = f"{people:,}" if grouped else str(people)
        writer.writerow([f"{lat:.2f}".translate(swap), name, count.translate(swap)])
    assert read(write("world.csv", text.getvalue().encode(encoding))) == rows


@reusing_the_folder
@given(st.binary(max_size=30), st.integers(0, len(CLEAN)))
def test_damage_gives_a_table_or_a_message_and_never_a_crash(write, junk, place):
    file = write("world.csv", CLEAN.encode()[:place] + junk + CLEAN.encode()[place:])
    try:
        outcome = read(file)[0][0]
    except InputError as error:
        outcome = str(error).partition("world.csv")[1]
    assert outcome


@pytest.mark.parametrize("text", ["0", "a=1", "P,F,V\n", "P,F,V\nV,M,P\n", "é"])
def test_a_very_short_text_is_read(text):
    assert decode(text.replace("\n", "\r").encode(), "short.txt") == text
