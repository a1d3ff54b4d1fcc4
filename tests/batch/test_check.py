"""`check`: drift, targets and cells."""

import json
import shlex
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

import dicesim
from tests.conftest import FOUR_COUNTRIES

NERF = "powers.sustain.bonus=-4"
TARGET = '[[expect]]\nshow = "overall"\nentrant = "Sustain"\nwin_rate = {}'
TABLE, RUN = Path("results/duels/table.csv"), Path("results/duels/run.json")


def columns_with(verdict, report):
    return set(report.table.query("verdict == @verdict")["column"])


def allowed(report):
    return report.table.groupby("column")["allowed_high"].max().to_dict()


def test_the_same_games_pass_at_once_even_with_no_tolerance_and_nothing_is_written(
    cli, duels, contents
):
    dicesim.run(duels("", ("4_000", "10"), ("0.06", "0")))
    before = contents(hidden=True)
    ran = cli("check experiments")
    assert (ran.status, "The same games" in ran.out) == (0, True)
    assert cli("check experiments --seed 1").status != 0
    assert contents(hidden=True) == before


def test_other_games_of_the_same_rules_pass(duels):
    dicesim.run(duels("", ("4_000", "30_000")))  # as many as `run` advises for this tolerance
    report = dicesim.check("experiments", seed=1)
    assert report
    assert (report.table["low"] < report.table["high"]).all()


def test_a_real_change_fails_by_name_and_the_printed_command_accepts_it(cli, duels):
    dicesim.run(duels(), out="stored tables")
    duels(f"[rules]\n{NERF}")
    ran = cli("check experiments --against", "stored tables")
    assert ran.status == 1
    assert "win_rate of sustain against aggro" in ran.out
    assert "rule powers.sustain.bonus: 0 -> -4" in ran.out
    assert cli("", *shlex.split(ran.out.split("  dicesim ")[1].splitlines()[0])).status == 0
    assert cli("check experiments --against", "stored tables").status == 0


def test_the_cells_that_a_change_does_not_touch_pass_at_once(duels):
    dicesim.run(duels("", ("0.06", "0.001")))
    table = dicesim.check("experiments", set=NERF).table.set_index(["row", "column"])
    assert table.loc["aggro against aggro"][["low", "high"]].eq(0).all(axis=None)
    assert table["verdict"]["sustain against aggro", "win_rate"] == "fail"


@pytest.mark.parametrize(
    ("change", "column"),
    [
        ("summoning_sickness=true", "first_seat_edge"),
        ("max_units=1", "mean_length"),
        ("max_turns=14", "unfinished_rate"),
    ],
)
def test_seats_lengths_and_unfinished_games_are_guarded_where_no_win_rate_moves(
    duels, change, column
):
    mirror = ('"matchups"', '"simulate"'), ('"sustain"', '"aggro"')
    dicesim.run(duels("", ("4_000", "20_000"), *mirror))
    failed = dicesim.check("experiments", set=change).table.query("verdict == 'fail'")
    assert column in set(failed["column"])
    assert failed.query("table == 'table' and column == 'win_rate'").empty


def test_draws_are_guarded(write):
    deck = 'decks.own = {power = "none", cards = [{kind = "hero", value = 1, count = %d}]}'
    text = 'game = "dice-wars"\nentrants = "own,own"\nbots = "random"\ngames = 2000\n[rules]\n'
    dicesim.run(write("own.toml", text + deck % 2))
    report = dicesim.check("own.toml", set='decks.own.cards=[{kind="hero",value=6}]')
    assert "draw_rate" in columns_with("fail", report)


def test_the_default_tolerance_is_a_point_or_a_tenth_of_the_fair_share(write):
    for game, tolerance in (("dice-wars", 0.01), ("dice-world-war", 0.1 / 240)):
        dicesim.run(write(f"{game}.toml", f'game = "{game}"\ngames = 5'))
        assert allowed(dicesim.check(f"{game}.toml"))["win_rate"] == pytest.approx(tolerance)


def test_a_country_that_triples_is_caught(write):
    dicesim.run(write("war.toml", 'game = "dice-world-war"\ngames = 30_000'))
    failed = dicesim.check("war.toml", set="mode=classic").table.query("verdict == 'fail'")
    assert "India" in set(failed["row"])


def test_a_tolerance_is_absolute_or_relative_by_column_in_any_table(duels):
    table = """[tolerance]
        win_rate = 0.2
        mean_length = "10%"
        draws = {absolute = 0.3}
        unfinished_rate = false
        spread = 0.4
        counters.attacks = {relative = 0.5}
        "lengths.share" = 0.25
    """
    result = dicesim.run(duels(table, ("tolerance = 0.06", "")))["duels"]
    assert allowed(dicesim.check("experiments")) == pytest.approx(
        {
            **dict.fromkeys(["win_rate", "first_seat_edge"], 0.2),
            "mean_length": 0.1 * result.table["mean_length"].max(),
            "draw_rate": 0.3,
            "spread": 0.4,
            "mean": 0.5 * result.counters.query("counter == 'attacks'")["mean"].max(),
            "share": 0.25,
        }
    )
    assert "share" in columns_with("fail", dicesim.check("experiments", set="max_turns=5"))


@pytest.mark.parametrize(
    ("limits", "status"), [([0.55, 0.7], 0), ([0.45, 0.55], 1), ([0.4, 0.652], 3)]
)
def test_a_target_is_judged_also_when_nothing_has_drifted(cli, duels, limits, status):
    assert cli("run", duels(TARGET.format(limits))).status == 0
    assert cli("check experiments").status == status


def test_storing_again_never_relaxes_a_target(cli, duels):
    file = duels(TARGET.format([0.45, 0.55]))
    text = Path(file).read_text()
    for _ in range(2):
        assert "target 1 is missed" in cli("run", file).err
        ran = cli("check", file)
        assert (ran.status, "dicesim run" in ran.out) == (1, False)
    assert Path(file).read_text() == text


def test_a_target_binds_every_row_that_it_picks(duels):
    targets = """
        [vary]
        powers.sustain.bonus = [-2, 0]
        [[expect]]
        win_rate = [0, 1]
        [[expect]]
        "powers.sustain.bonus" = -2
        opponent = "aggro"
        win_rate = [0, 1]
        mean_length = [1, inf]
        [[expect]]
        show = "lengths"
        length = 399
        share = [0, 0.01]
    """
    dicesim.run(duels(targets))
    report = dicesim.check("experiments")
    counts = report.table["check"].value_counts()
    assert [counts[f"target {k}"] for k in (1, 2, 3)] == [8, 4, 2]
    assert report.passed


def test_few_games_are_undecided_and_until_sure_adds_them_up_to_its_cap(cli, duels):
    dicesim.run(duels("", ("4_000", "40_000"), ("0.06", "0.04")))
    trial = "check experiments --seed 1 --games 500"
    ran = cli(trial)
    assert (ran.status, "games to decide" in ran.out, "--until-sure" in ran.out) == (3, True, True)
    capped = cli(f"{trial} --until-sure --max-games 1000")
    assert (capped.status, "Raise --max-games" in capped.out) == (3, True)
    assert cli(f"{trial} --until-sure --max-games 1M").status == 0


def test_a_stored_table_that_is_too_small_says_to_store_more_games(cli, duels):
    dicesim.run(duels("", ("4_000", "100")))
    ran = cli("check experiments --seed 1 --games 20000 --until-sure")
    assert (ran.status, "store more games" in ran.out) == (3, True)


@pytest.mark.parametrize(
    ("entrants", "fault"),
    [
        ('"sustain", "aggro", "tempo"', "tempo against aggro is new"),
        ('"sustain", "tempo"', "aggro against sustain is stored, but missing"),
    ],
)
def test_a_new_or_missing_cell_fails_by_name(cli, duels, entrants, fault):
    dicesim.run(duels())
    ran = cli("check", duels("", ('"sustain", "aggro"', entrants)))
    assert (ran.status, fault in ran.out) == (1, True)


def test_a_missing_point_fails_by_name_and_another_order_is_no_change(cli, duels):
    dicesim.run(duels("[vary]\nrerolls = [0, 1]\nhand_size = [3]"))
    turned = duels(
        "[vary]\nhand_size = [3]\nrerolls = [1, 0]", ('"sustain", "aggro"', '"aggro", "sustain"')
    )
    assert "The same games" in cli("check", turned).out
    ran = cli("check", duels("[vary]\nrerolls = [1]\nhand_size = [3]"))
    assert (ran.status, "at rerolls=0, hand_size=3 is stored, but missing" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda rows: [*rows, rows[2]], "sustain against aggro is stored twice in table.csv"),
        (lambda rows: [row.replace("greedy", "random") for row in rows], "in table.csv: bot"),
        (lambda rows: rows[:-1], "aggro against aggro is missing from table.csv"),
        (lambda rows: [*rows[:2], rows[2].replace(",0.6", ",0.4"), *rows[3:]], "differs from its"),
        (lambda rows: [*rows, rows[2].replace("aggro", "tempo")], "sustain against tempo has no"),
    ],
)
def test_an_edited_table_fails_by_name(cli, duels, edit, fault):
    dicesim.run(duels())
    TABLE.write_text("\n".join(edit(TABLE.read_text().splitlines())))
    ran = cli("check experiments")
    assert (ran.status, fault in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda cells: [*cells, cells[1]], "sustain against aggro is stored twice in run.json"),
        (lambda cells: cells[:2], "aggro against aggro is new"),
        (lambda cells: cells[::2], "sustain against aggro is new"),
    ],
)
def test_a_cell_twice_or_not_at_all_in_run_json_fails_by_name(cli, duels, edit, fault):
    dicesim.run(duels())
    stored = json.loads(RUN.read_text())
    RUN.write_text(json.dumps({**stored, "cells": edit(stored["cells"])}))
    ran = cli("check experiments")
    assert (ran.status, fault in ran.out) == (1, True)


def test_a_table_saved_again_by_a_spreadsheet_still_passes(duels):
    dicesim.run(duels("[vary]\nshield_overflow = [false]\nrerolls = [1]"))
    table = dicesim.load(TABLE).table.round(9).astype({"shield_overflow": str})
    table["shield_overflow"] = table["shield_overflow"].str.upper()
    table.to_csv(
        TABLE, sep=";", decimal=",", index=False, encoding="utf-8-sig", lineterminator="\r\n"
    )
    assert dicesim.check("experiments").passed


def test_an_experiment_that_was_never_stored_fails(cli, duels):
    ran = cli("check", duels())
    assert (ran.status, "nothing is stored" in ran.out, "dicesim run" in ran.out) == (1, True, True)
    assert not Path("results").exists()


def test_set_reaches_the_experiments_whose_game_has_the_rule(cli, duels, write):
    duels()
    write("experiments/war.toml", 'game = "dice-world-war"\ngames = 10')
    dicesim.run("experiments")
    assert "1 passed, 1 failed" in cli(f"check experiments --set {NERF}").out
    ran = cli("check experiments --set max_unit=1")
    assert (ran.status, 'Did you mean "max_units"' in ran.err) == (2, True)


def test_junit_has_a_case_for_the_drift_and_for_each_target(cli, duels):
    dicesim.run(duels(f"{TARGET.format([0, 1])}\n{TARGET.format([0.55, 1])}"))
    assert cli(f"check experiments --set {NERF} --junit out/junit.xml").status == 1
    root = ET.parse("out/junit.xml").getroot()
    cases = {case.get("name"): case.find("failure") is None for case in root.iter("testcase")}
    assert cases == {"drift": False, "target 1": True, "target 2": False}
    assert (root.get("tests"), root.get("failures")) == ("3", "2")


@pytest.mark.parametrize("name", ["NA", "None", "007", "=1+1", "[red]<b>", "@a*b*`c` _d_ &amp;"])
def test_an_awkward_name_stays_itself_everywhere(cli, write, name):
    markdown_it = pytest.importorskip("markdown_it")
    write("four.csv", FOUR_COUNTRIES.replace("Dune Isle", name))
    text = f'game = "dice-world-war"\ngames = 20_000\ntitle = "{name}"\n[rules]\nworld = "four.csv"'
    assert name in cli("run", write("war.toml", text)).out
    assert dicesim.load("results/war").table["entrant"][3] == name
    table = Path("results/war/table.csv")
    assert table.read_text().splitlines()[4][0] not in "=@"
    table.write_text(table.read_text() + "\n")  # so that it has to be read, not just compared
    assert cli("check war.toml").status == 0
    ran = cli("check war.toml --set mode=classic --junit junit.xml --markdown report.md")
    assert f"win_rate of {name} " in ran.out
    assert f"win_rate of {name} " in ET.parse("junit.xml").find(".//failure").text
    page = (
        markdown_it.MarkdownIt("commonmark").enable("table").render(Path("report.md").read_text())
    )
    cells = [
        cell.text.replace("\u200b", "")
        for cell in ET.fromstring(f"<p>{page}</p>").iter("td")
        if cell.text
    ]
    assert f"win_rate of {name}" in cells


@pytest.mark.parametrize("text", ["", '[experiment]\ngame = "dice-wars"'])
def test_an_experiment_cannot_drop_out_of_a_folder_in_silence(cli, duels, write, text):
    duels()
    other = write("experiments/other.toml", 'game = "dice-wars"\ngames = 1')
    dicesim.run("experiments")
    write(other, text)
    assert cli("check experiments").status == 2
    Path(other).rename(f"{other}.txt")
    ran = cli("check experiments")
    assert (ran.status, "other is stored, but its experiment is gone" in ran.out) == (1, True)


def test_a_varied_key_cannot_be_tried_however_it_is_written(cli, duels):
    dicesim.run(duels("[vary]\npowers.sustain.bonus = [0]"))
    for setting in ("powers.sustain.bonus=-6", "powers.sustain={bonus=-6}"):
        ran = cli(f"check experiments --set {setting}")
        assert (ran.status, "is varied here" in ran.err) == (2, True)


def test_the_report_carries_the_games_warnings_and_cannot_replace_a_result(cli, duels, contents):
    dicesim.run(duels())
    before = contents()
    assert "of the games are unfinished" in cli("check experiments --set max_turns=2").out
    assert cli(f"check experiments --markdown {TABLE}").status == 2
    assert cli("check experiments --against results/duels").status == 0
    assert contents() == before


def test_a_target_with_no_room_says_that_no_games_decide_it(cli, duels):
    dicesim.run(
        duels('[[expect]]\nentrant = "aggro"\nopponent = "aggro"\nunfinished_rate = [0, 0]')
    )
    ran = cli("check experiments")
    assert (ran.status, "No number of games" in ran.out, "until-sure" in ran.out) == (
        3,
        True,
        False,
    )


def test_the_confidence_allows_for_every_figure_that_is_judged(write, four_countries):
    text = 'game = "dice-world-war"\ngames = 5_000\nrules.world = "four.csv"\n'
    dicesim.run(write("war.toml", f"{text}tolerance.mean_peak_size = 0.5"))
    report = dicesim.check("war.toml", set="mode=classic")
    assert (report.table["column"] == "mean_peak_size").sum() == 4
    assert f"Intervals are at {100 - 1 / len(report.table):.6g}%" in str(report)


@pytest.mark.parametrize(("allowed", "status"), [("", 1), ("unfinished_rate = [0.9, 1]", 0)])
def test_unfinished_games_meet_no_target_for_win_rates_unless_it_allows_them(
    cli, duels, allowed, status
):
    dicesim.run(duels(f"[rules]\nmax_turns = 2\n[[expect]]\nwin_rate = [0.4, 0.6]\n{allowed}"))
    ran = cli("check experiments")
    assert (ran.status, "unfinished_rate" in ran.out) == (status, bool(status))


SOLO = """\
from dicesim import kit

class Rules(kit.Rules):
    times: int = 1
    early: int = 3

class State(kit.Record):
    die: int

def setup(state, rules, seating, chance):
    state.die = kit.roll(chance, 6)

def result(state, rules, outcome):
    outcome.score[0], outcome.ending = rules.times * state.die, state.die > rules.early

GAME = kit.Game(name="solo", rules=Rules, state=State, setup=setup, result=result, seats=1,
                scores=range(31), endings=["early", "late"])
"""


@pytest.mark.parametrize(("change", "column"), [("times=5", "mean_score"), ("early=4", "share")])
def test_scores_and_endings_are_guarded_where_no_win_rate_moves(write, change, column):
    write("solo.py", SOLO)
    dicesim.run(write("solo.toml", 'game = "solo.py"\ngames = 400_000'))
    assert columns_with("fail", dicesim.check("solo.toml", set=change)) == {column}
    assert dicesim.check("solo.toml", seed=1).passed


def test_a_failure_says_when_only_the_code_has_changed(cli, write):
    write("solo.py", SOLO)
    dicesim.run(write("solo.toml", 'game = "solo.py"\ngames = 20_000'))
    assert "the code of the game" not in cli("check solo.toml --set times=2").out
    write("solo.py", SOLO.replace("chance, 6", "chance, 4"))
    ran = cli("check solo.toml")
    assert (ran.status, "the code of the game or of a bot has changed" in ran.out) == (1, True)
