"""The learning curve: each stage of the learned bot, against a fixed one."""

from typing import Any

from dicesim.bots.choosing import BotOption, player_for
from dicesim.bots.learned import minds, panel_file, school
from dicesim.bots.learned.network import MEMBERS
from dicesim.bots.players import Player, Venue
from dicesim.bots.roster import LEARNED
from dicesim.engine.play.cell import Cell
from dicesim.files import guard, outputs
from dicesim.studies.results.findings import Finding, Rows, columns, estimate_in
from dicesim.studies.results.view import IS_RATE
from dicesim.studies.run import duels
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work

_FEWEST_GAMES, _MOST_GAMES = 200, 20_000
_GAMES_LEARNED_FOR_ONE_MEASURED = 8


class Curve:
    def __init__(self, study: BalanceStudy[Any], player: Player, against: BotOption) -> None:
        self._study, self._player, self._against = study, player, against
        self._duels = duels.Duels(study)

    def output(self) -> outputs.Output:
        return outputs.LEARNED_BOT

    def find(self, out: str | None, *, is_cooperative: bool) -> Found:
        study, last = self._study, self._last_stage()
        panel = school.panel_after(last)
        if out:
            guard.write(out, outputs.LEARNED_BOT, panel_file.bytes_of_file(panel, last.lesson))
        stages = last.chain[: panel.stages]
        bots = [f"{LEARNED}:{stage.amount!r}" for stage in stages]
        seatings = self._duels.seatings(self._against, bots[-1])
        cells = [seating.variant.cells[0] for seating in seatings]
        # The games that fit into the training tell what one costs.
        usual, times = (
            min(panel.games / _GAMES_LEARNED_FOR_ONE_MEASURED, _MOST_GAMES),
            len(stages) + 1,
        )
        games = study.settle([Work(cells, times, study.allowance / times / usual)], _FEWEST_GAMES)
        names = {"bot": self._player.name, "against": player_for(study.game, self._against).name}
        gain = names | self._duels.row(
            self._against, bots[-1], games, is_cooperative=is_cooperative
        )
        measure, curve = gain.get("measure", duels.WIN_RATE), Rows()
        for number, (stage, bot) in enumerate(zip(stages, bots, strict=True), start=1):
            seatings = self._duels.seatings(self._against, bot, everywhere=is_cooperative)
            strength = self._duels.play(seatings, games).figure(measure, study.confidence)
            curve.append(
                {"stage": number, "games": school.panel_after(stage).games}
                | columns("strength", strength)
                | {"measure": measure, IS_RATE: measure == duels.WIN_RATE}
            )
        facts = {"games": panel.games, "members": MEMBERS, **self._duels.unit_of(gain)}
        findings = [
            Finding("learned", list(names.values()), estimate_in(gain, "edge"), facts=facts)
        ]
        if panel.is_learned_out:
            findings.append(Finding("learned out"))
        elif bots[1:]:
            step = self._duels.row(bots[-2], bots[-1], games, is_cooperative=is_cooperative)
            more, size = f"{LEARNED}:{school.GROWTH * last.amount:g}", estimate_in(step, "edge")
            findings.append(
                Finding("last stage", [more], size, step["verdict"], self._duels.unit_of(step))
            )
        return {"table": curve, "gain": [gain]}, findings

    def _last_stage(self) -> school.Stage:
        study, cell = self._study, self._study.base.cells[0]
        assert isinstance(cell, Cell)
        venue = Venue(study.game, study.request.rules, cell.lineup, cell.rotate)
        return minds.stage_at(venue, self._player.training)
