"""A study that is written in one module is a function, a command and an experiment."""

import shutil
from pathlib import Path

import pytest

import dicesim
from dicesim.studies.figures.rows import Level
from dicesim.studies.results.findings import Finding, columns
from dicesim.studies.results.view import Shape, View
from dicesim.studies.run.balance_study import BalanceStudy
from dicesim.studies.run.budget import Work
from dicesim.verbs import VERBS, shared
from dicesim.verbs.declaring import option, option_model, verb
from dicesim.views.tables.table import EDGE, Measure
from tests.studies.balance.duel import share


@option_model
class LeadOptions(shared.AnyTable, shared.Budgeted):
    over: float | str = option("The win rate from which a lead is counted.", "P", default=0.5)


class Lead(BalanceStudy):
    name = "lead"
    view = View(
        question="who leads?",
        tables={"table": Shape(["entrant"], {"lead": Measure(EDGE, "")})},
        sentences={"leader": "{subject[0]} leads by {size:points}."},
    )

    def find(self):
        games = self.settle([Work(self.base.cells, len(self.base.cells))], fewest=100)
        ((_, tallies),) = self.variants.tallies([self.base], games)
        rows = self.base.rows(self.subjects, tallies, Level(self.confidence))
        over = self.asked["over"] = float(self.options.over)
        leads = {row.keys["entrant"]: row.main[1].estimate.shifted(-over) for row in rows}
        table = [{"entrant": name, **columns("lead", lead)} for name, lead in leads.items()]
        leader = max(leads, key=leads.get)
        return {"table": table}, [Finding("leader", [leader], leads[leader])]


@pytest.fixture(autouse=True)
def _registered(write):
    @verb(LeadOptions, Lead)
    def lead(options):
        """Show who leads."""

    shutil.copy(Path(__file__).with_name("duel.py"), ".")
    yield
    del VERBS["lead"]


def test_it_is_a_function_with_its_help_its_table_and_its_plot():
    found = dicesim.lead(
        "duel.py", entrants="rock,paper", set="rock=4", over=0.25, confidence=0.9999
    )
    rock = found.table.iloc[0]
    assert rock["low"] < share(4) - 0.25 < rock["high"]
    assert found.plot().lines[0].get_xdata().tolist() == found.table["lead"].tolist()
    assert "over: The win rate from which" in dicesim.lead.__doc__


def test_it_is_a_command(cli):
    assert "Show who leads." in cli("--help").out
    assert "--over P" in cli("lead --help").out
    assert "- paper leads by " in cli("lead duel.py --set paper=4 --over 0.4 --games 2k").out


def test_it_is_an_experiment_that_the_gate_guards(cli, write):
    text = 'game = "duel.py"\nstudy = "lead"\nover = 0.4\ngames = 40_000\ntolerance = 0.03\n'
    write("lead.toml", f'{text}[[expect]]\nentrant = "rock"\nlead = [0.05, 0.15]')
    assert str(dicesim.run("lead.toml")["lead"]) == str(dicesim.load("results/lead"))
    assert cli("check lead.toml --seed 1").status == 0
    ran = cli("check lead.toml --set rock=4")
    assert (ran.status, "lead of rock (target 1)" in ran.out) == (1, True)
