"""The command line: what goes to which stream, and with which status."""

import csv
import io
import json

import pytest

import dicesim

DUEL = "simulate dice-wars --entrants control,aggro --games 200"


def test_games_lists_entrants_and_bots(cli):
    assert all(word in cli("games").out for word in ("dice-world-war", "sustain", "greedy"))
    rows = json.loads(cli("games --format json").out)["table"]
    assert [row["game"] for row in rows] == dicesim.list_games()["game"].tolist()


def test_csv_and_json_hold_the_python_table_to_the_last_digit(cli):
    table = dicesim.simulate("dice-wars", entrants="control,aggro", games=200, seed=4).table
    ran = cli(f"{DUEL} --seed 4 --format csv")
    read = list(csv.DictReader(io.StringIO(ran.out)))
    assert read == table.map(str).to_dict("records")
    document = json.loads(cli(f"{DUEL} --seed 4 --format json").out)
    assert (document["table"], document["request"]["seed"]) == (table.to_dict("records"), 4)


def test_the_screen_has_percentages_the_bots_and_the_summary_and_warnings_go_aside(cli):
    ran = cli(f"{DUEL} --bots random")
    assert ran.status == 0
    assert all(text in ran.out for text in ("%", "random bots", "first seat edge"))
    assert "Warning" in ran.err
    assert "Warning" not in ran.out


def test_a_long_table_is_ranked_and_cut_on_screen_but_whole_in_csv(cli):
    rows = list(
        csv.DictReader(io.StringIO(cli("simulate dice-world-war --games 5k --format csv").out))
    )
    best = max(rows, key=lambda row: float(row["win_rate"]))["entrant"]
    lines = cli("simulate dice-world-war --games 5k").out.splitlines()
    assert len(rows) == 240
    assert len(lines) < 50
    assert lines[4].startswith(best)


@pytest.mark.parametrize("format", ["table", "csv", "json"])
@pytest.mark.parametrize("show", ["summary", "seats", "lengths", "scores", "endings", "counters"])
@pytest.mark.parametrize(
    "study", ["simulate dice-wars", "matchups dice-wars", "simulate dice-world-war"]
)
def test_every_table_is_shown_in_every_format_even_of_one_game(cli, study, show, format):
    ran = cli(f"{study} --games 1 --show {show} --format {format}")
    assert ran.status == 0
    assert ran.out.strip()
    assert "nan" not in ran.out.lower().split()
    if format == "json":
        json.loads(ran.out, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("simulate dice-war", 'unknown game "dice-war". Did you mean "dice-wars"?'),
        ("rules chess", 'unknown game "chess"'),
        ("simulate dice-wars --entrants agro,tempo", 'Did you mean "aggro"?'),
        ("simulate dice-wars --entrants tempo", "takes 2 to 8 entrants, not 1"),
        ("simulate dice-wars --entrants none --players 9", "players must be from 2 to 8"),
        ("simulate dice-wars --entrants tempo,,aggro", "a name is missing"),
        ("simulate dice-wars --entrants lost.csv,aggro", "lost.csv: no such file"),
        ("simulate dice-wars --bots gredy", 'unknown bot "gredy". Did you mean "greedy"?'),
        ("simulate dice-wars --bots idle,random", "2 bots for 4 entrants"),
        ("simulate dice-wars --bots random:5", "takes no number"),
        ("simulate dice-wars --set max_unit=3", "See: dicesim rules dice-wars"),
        ("simulate dice-wars --set max_units=0", "from 1 to 8"),
        ("simulate dice-wars --rules lost.toml", "lost.toml: no such file"),
        ("simulate dice-wars --rules broken.toml", "broken.toml: not valid TOML"),
        ("simulate dice-wars --rules .", "a folder"),
        ("simulate dice-wars --games 0", "games must be from 1 to 1,000,000,000,000"),
        ("simulate dice-wars --games -5", "games must be from 1"),
        ("simulate dice-wars --games 1e13", "games must be from 1"),
        ("simulate dice-wars --games 1.5", "games must be a whole number"),
        ("simulate dice-wars --games 9 --precision 0.1", "either games or precision"),
        ("simulate dice-wars --precision 0", "precision must be a fraction"),
        ("simulate dice-wars --threads 0", "threads must be from 1"),
        ("simulate dice-wars --seed -1", "seed must be from 0"),
        ("simulate dice-wars --seating round", 'unknown seating "round"'),
        ("simulate dice-wars --games 1e12 --show seets", 'Did you mean "seats"?'),
        ("simulate dice-wars --games 1e12 --format xml", 'unknown format "xml"'),
        ("simulate dice-wars --games 1e12 --plot map.doc", "must end in .png"),
        ("simulate dice-wars --games 1e12 --plot broken.toml/x.png", "cannot be written"),
        ("simulate dice-wars --games 100.000", "could be 100 or 100000"),
        ("simulate dice-wars --set max_turns=1.000", "could be 1 or 1000"),
        ("combat dice-world-war 100.000 China", "could be 100 or 100000"),
        ("simulate dice-wars --games 1e12 --keep-games broken.toml", "must end in .parquet"),
        ("simulate dice-wars --games 1e12 --keep-games broken.toml/x.parquet", "cannot be written"),
        ("simulate dice-wars --rules brokn.toml", 'no such file. Did you mean "broken.toml"?'),
        ("simulate dice-wars --gmes 5", "--gmes"),
        ("matchups dice-wars --entrants tempo,TEMPO", 'duplicate entrant "tempo"'),
        ("matchups dice-world-war", "matchups does not apply"),
        ("simulate dice-world-war --bots random", "takes no bots"),
        ("simulate dice-world-war --entrants Peru,PER", 'duplicate entrant "Peru"'),
        ("simulate dice-world-war --set world=broken.toml", "no header row was found"),
        ("combat dice-world-war Chinna Peru", 'Did you mean "China"?'),
        ("combat dice-world-war -5 Peru", "a population must be from 0"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cli, write, command, cause):
    write("broken.toml", "max_units = = 3")
    ran = cli(command)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
