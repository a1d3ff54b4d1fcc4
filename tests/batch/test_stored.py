"""`load` gives back what `run` stored."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import dicesim

FORMAT_1 = Path(__file__).parent / "format-1"
STUDIES = Path(__file__).parent / "format-1-studies"
EXPERIMENTS = {
    "simulate": 'game = "dice-wars"\nkind = "simulate"\ngames = 24\n[rules]\nteams = [[1, 3]]',
    "grid": 'game = "dice-wars"\ngames = 9\n[vary]\nmatch = ["exact"]\nalliance_turns = ["none",3]',
    "precision": 'game = "dice-wars"\nentrants = "tempo,none"\nprecision = 0.05\nconfidence = 0.9',
    "war": 'game = "dice-world-war"\ngames = 30\n[rules]\nworld = "four.csv"',
    "rolled": 'game = "dice-world-war"\nattacker = "Peru"\ndefender = 5e6\ngames = 99',
    "exact": 'game = "dice-world-war"\nattacker = "Peru"\ndefender = "China"\nexact = true',
}


@pytest.mark.parametrize("text", EXPERIMENTS.values(), ids=EXPERIMENTS)
def test_every_table_and_the_plot_come_back_with_no_data_file(write, four_countries, text):
    ran = dicesim.run(write("own.toml", text))["own"]
    Path(four_countries).unlink()
    loaded = dicesim.load("results/own")
    for name in ran._answer.table_names:
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(ran, name), check_exact=True)
    assert (str(loaded), loaded.request, loaded.digest) == (str(ran), ran.request, ran.digest)
    assert loaded.plot().get_title("left") == ran.plot().get_title("left") != ""
    assert dicesim.load("results/own/run.json").digest == ran.digest


@pytest.mark.parametrize("folder", sorted(FORMAT_1.iterdir()), ids=lambda folder: folder.name)
def test_results_stored_in_format_1_still_open(folder):
    """These files are never written again."""
    result = dicesim.load(folder)
    expected = pd.read_csv(folder / "table.csv", keep_default_na=False)
    columns = [c for c in expected if c not in result.request.get("vary", ())]
    pd.testing.assert_frame_equal(result.table[columns], expected[columns], check_dtype=False)
    assert all(result.to_text(name) for name in result._answer.table_names)
    assert result.plot().get_title("left")


def test_a_newer_format_is_refused_by_name_and_never_replaced(cli, duels, contents):
    dicesim.run(duels())
    Path("results/duels/run.json").write_text('{"format": 2}')
    before = contents()
    with pytest.raises(dicesim.InputError, match="format 2 is newer"):
        dicesim.load("results/duels")
    for command in ("run experiments", "check experiments", "diff results results"):
        ran = cli(command)
        assert (ran.status, "format 2 is newer" in ran.err) == (2, True)
    assert contents() == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:500], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('  "notes"', '<<<<<<< ours\n  "notes"'), "merge conflict"),
        (lambda text: text.replace('"shares"', '"shears"'), "'shares' is missing"),
        (lambda text: re.sub(r'"endings": \[(\d)', r'"endings": [1\1', text), "do not add up"),
        (
            lambda text: json.dumps({**json.loads(text), "cells": json.loads(text)["cells"][1:]}),
            "2 of 3",
        ),
    ],
)
def test_a_damaged_result_is_named(duels, damage, cause):
    dicesim.run(duels())
    file = Path("results/duels/run.json")
    file.write_text(damage(file.read_text()))
    with pytest.raises(dicesim.InputError, match=rf"run\.json.*{cause}"):
        dicesim.load(file.parent)


@pytest.mark.parametrize("folder", sorted(STUDIES.iterdir()), ids=lambda folder: folder.name)
def test_studies_stored_in_format_1_open_whole(folder):
    """These files are never written again."""
    result, stored = dicesim.load(folder), json.loads((folder / "run.json").read_text("utf-8"))
    assert result.findings == stored["findings"]
    for name, rows in stored["tables"].items():
        assert json.loads(result.to_json(name))["table"] == rows
        assert result.to_text(name)
    assert result.plot().get_title("left")


def test_a_robustness_that_was_stored_without_its_gaps_gets_them_from_its_findings():
    result = dicesim.load(STUDIES / "wars-robustness")
    said, gaps = result.table.set_index("finding"), result.gaps.set_index(["entrant", "opponent"])
    assert len(gaps) == len(said)
    assert gaps["gap"]["sustain", ""] == said["gap"]["sustain is too strong"]
    assert gaps["low"]["aggro", "sustain"] == -said["high"]["sustain beats aggro"]


NEVER_MEASURED = {"is_basic", "win_rate"}  # by an old `impact`, whose reader does without them


@pytest.mark.parametrize("folder", sorted(STUDIES.iterdir()), ids=lambda folder: folder.name)
def test_the_rows_of_an_old_study_get_the_facts_that_a_new_one_has(folder, pytestconfig):
    """The project's own results hold the same studies, and so rows of the same kinds."""
    old, new = (
        dicesim.load(f)._answer for f in (folder, pytestconfig.rootpath / "results" / folder.name)
    )
    compared = 0
    for name, shape in new.view.tables.items():
        facts = sorted({*shape.internal, "is_rate"} - NEVER_MEASURED)
        before, now = (
            {
                tuple(row.get(key) for key in shape.keys): [row.get(fact) for fact in facts]
                for row in answer.tables[name]
            }
            for answer in (old, new)
        )
        shared = before.keys() & now.keys()
        assert {key: before[key] for key in shared} == {key: now[key] for key in shared}
        compared += len(shared)
    assert compared
