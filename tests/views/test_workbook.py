"""Any table can be written as a workbook, or to a file in another format."""

import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

DUEL = "--entrants tempo,aggro --games 200"


@pytest.mark.parametrize(
    "words",
    [
        "games",
        f"matchups dice-wars {DUEL} --show seats",
        f"tune dice-wars {DUEL} --vary max_units=2:3",
        "replay dice-wars --entrants tempo,aggro",
        "odds dice-throne monk",
        "check duel.toml",
        "diff results results",
    ],
)
def test_a_workbook_holds_what_the_csv_holds(cli, write, words):
    cli("run", write("duel.toml", 'game = "dice-wars"\nentrants = "tempo,aggro"\ngames = 200'))
    ran = cli(f"{words} --format xlsx --out table.xlsx")
    assert (ran.status, ran.out) == (0, "")
    text = pd.read_csv(io.StringIO(cli(f"{words} --format csv").out))
    pd.testing.assert_frame_equal(pd.read_excel("table.xlsx"), text, check_dtype=False)


def test_text_is_never_a_formula_and_the_request_comes_along(cli, write):
    write("w.toml", """decks = {"=1+1".power = "none", "#N/A".power = "tempo"}""")
    seed = 2**64 - 1
    words = "simulate dice-wars --rules w.toml --entrants =1+1,#N/A --games 9"
    cli(f"{words} --seed {seed} --out war.xlsx")
    book = openpyxl.load_workbook("war.xlsx")
    names = [(cell.value, cell.data_type) for cell in book["table"]["A"][1:]]
    assert names == [("=1+1", "s"), ("#N/A", "s")]
    about = dict(book["about"].values)
    assert (about["seed"], about["games"], about["rules.max_units"]) == (str(seed), 9, 3)


def test_the_ending_of_the_file_names_the_format(cli):
    assert cli(f"simulate dice-wars {DUEL} --out t.json").out == ""
    assert len(json.loads(Path("t.json").read_text())["table"]) == 2


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("--format xlsx", "--out FILE.xlsx"),
        ("--format xlsx --out t.xls", "must end in .xlsx"),
        ("--format csv --out t.xlsx", "its name says xlsx"),
    ],
)
def test_a_workbook_without_its_file_is_refused_before_any_play(cli, more, cause):
    ran = cli(f"simulate dice-wars --games 1e12 {more}")
    assert (ran.status, cause in ran.err) == (2, True), ran.err
