"""Tunes a written bot's numbers by self-play, with CMA-ES."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dicesim.bots import numbers
from dicesim.bots.choosing import BotOption, file_in
from dicesim.bots.players import Player
from dicesim.bots.roster import bots_of
from dicesim.engine.game.definition import Bot
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.studies.results.findings import Finding, estimate_in
from dicesim.studies.run import duels
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work

_CANDIDATES = 12  # in a generation
_FEWEST_GENERATIONS, _MOST_GENERATIONS = 15, 50
_FIRST_STEP = 0.3  # of a number's size
_FEWEST_GAMES, _TO_CONFIRM = 200, 20  # The second is in times the games of a candidate.


class Fitting:
    def __init__(self, study: BalanceStudy[Any], player: Player, against: BotOption | None) -> None:
        assert player.written is not None
        self._study, self._player, self._against = study, player, against
        self._old, self._duels = player.written, duels.Duels(study)
        self._refused: set[tuple[float, ...]] = set()

    def output(self) -> outputs.Output:
        self._name_in("bot.toml")
        return outputs.WRITTEN_BOT

    def find(self, out: str | None, *, is_cooperative: bool) -> Found:
        study, old = self._study, self._old
        generations = min(_FEWEST_GENERATIONS + len(old.numbers), _MOST_GENERATIONS)
        seatings = self._duels.seatings(self._against or old, old)
        cells = [seating.variant.cells[0] for seating in seatings]
        times = generations * _CANDIDATES + 3 * _TO_CONFIRM
        cost = study.cost_of(seatings[0].variant.request.bots)
        games = study.settle([Work(cells, times, cost)], _FEWEST_GAMES)
        found = self._best(generations, games, is_cooperative)
        gain = {"bot": f"{old.name}, tuned", "against": self._player.name} | self._duels.row(
            old, found, games * _TO_CONFIRM, is_cooperative=is_cooperative, rival=self._against
        )
        new = found if gain["verdict"] == duels.BETTER else old
        size, unit = estimate_in(gain, "edge"), self._duels.unit_of(gain)
        findings = [Finding("tuned", (), size, gain["verdict"], unit)]
        if self._refused:
            study.notes.append(f"{len(self._refused):,} sets of numbers broke the game or the bot.")
        if out:
            saved = numbers.NumbersFile(
                game=study.game.name, bot=self._name_in(out), numbers=dict(new.numbers)
            )
            text = numbers.text_of(saved, findings[0].sentence(study.view.sentences))
            guard.write(out, outputs.WRITTEN_BOT, text)
        rows = [
            {"parameter": name, "before": before, "after": new.numbers[name]}
            for name, before in old.numbers.items()
        ]
        return {"table": rows, "gain": [gain]}, findings

    def _best(self, generations: int, games: int, is_cooperative: bool) -> Bot:
        """Each generation meets the best guess so far, on dice of its own."""
        from cmaes import SepCMA  # slow to import

        size = max(2, len(self._old.numbers))  # It takes no fewer.
        seed = self._study.request.seed % 2**32
        optimiser = SepCMA(np.zeros(size), _FIRST_STEP, seed=seed, population_size=_CANDIDATES)
        for generation in range(generations):
            rival = self._against or self._sound(optimiser.mean)
            steps = [optimiser.ask() for _ in range(_CANDIDATES)]
            merits = [
                self._merit(self._bot_at(step), rival, games, generation, is_cooperative)
                for step in steps
            ]
            ranks = [sum(other > merit for other in merits) for merit in merits]
            optimiser.tell(list(zip(steps, ranks, strict=True)))
        return self._sound(optimiser.mean)

    def _bot_at(self, steps: Sequence[float]) -> Bot:
        olds = zip(self._old.numbers.items(), steps, strict=False)
        return dataclasses.replace(
            self._old, numbers={n: numbers.moved(old, step) for (n, old), step in olds}
        )

    def _sound(self, steps: Sequence[float]) -> Bot:
        bot = self._bot_at(steps)
        return self._old if tuple(bot.numbers.values()) in self._refused else bot

    def _merit(
        self, bot: Bot, rival: BotOption, games: int, generation: int, is_cooperative: bool
    ) -> tuple[float, ...]:
        values, purpose = tuple(bot.numbers.values()), f"generation {generation}"
        if values in self._refused:
            return (-1,)
        try:
            seatings = self._duels.seatings(rival, bot, everywhere=is_cooperative, purpose=purpose)
            showing = self._duels.play(seatings, games)
        except InputError:
            if bot == self._old:
                raise
            self._refused.add(values)
            return (-1,)
        return showing.rank() if is_cooperative else (showing.figure(duels.WIN_RATE).value,)

    def _name_in(self, out: str) -> str:
        """By which the file finds the bot again."""
        given = self._player.given_as
        if (file := file_in(given)) and file.lower().endswith(".toml"):
            saved = numbers.read_numbers(file).bot
            given = os.path.join(os.path.dirname(file), saved) if file_in(saved) else saved
        if file := file_in(given):
            function = given.removeprefix(file).split(":")[1]
            return f"{Path(os.path.relpath(file, Path(out).parent)).as_posix()}:{function}"
        own = bots_of(self._study.game).get(self._old.name)
        if own is None or own.choose is not self._old.choose:
            raise InputError(
                f"a file could not find the bot {self._old.name} again. List it in the Game's "
                "bots, or name it as FILE.py:FUNCTION."
            )
        return self._old.name
