"""How well has a bot learned the game, or what should a written bot's numbers be?"""

import dataclasses
from typing import TYPE_CHECKING

from dicesim.bots.choosing import BotOption, player_for
from dicesim.bots.roster import LEARNED, plain_bot
from dicesim.errors import InputError
from dicesim.files import guard
from dicesim.studies.figures.game_tables import fair_share
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.plan import option_values
from dicesim.studies.plan.cells import RANDOM_PLAY
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.view import Shape, View
from dicesim.studies.run import duels
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.train.curve import Curve
from dicesim.studies.train.fitting import Fitting
from dicesim.verbs.designing import TrainOptions
from dicesim.views.tables.table import AMOUNT, Measure

if TYPE_CHECKING:
    from dicesim.verbs.shared import Bots

_GAMES_TO_SEE_THE_SIDES = 24
_EDGE = "{size:+{unit}}"
_VIEW = View(
    question="how well does the bot play?",
    tables={
        "table": Shape(("stage", "parameter"), {"strength": Measure(AMOUNT, "", is_by_row=True)}),
        "gain": duels.SHAPE,
    },
    sentences={
        "learned": "After {games:,} games of self-play for each of its {members} members, "
        "{subject[0]} has an edge over {subject[1]} of " + _EDGE + ".",
        "last stage.better": "It is still learning: the last stage gained " + _EDGE + " over the "
        "one before. Try {subject[0]}.",
        "last stage": "The last stage shows no clear gain over the one before: " + _EDGE + ".",
        "learned out": "The game is small, so training stopped early.",
        "tuned.better": "The new numbers beat the old by " + _EDGE + ", on fresh seeds.",
        "tuned": "The numbers stay as they were, since the best that were found show no clear "
        "gain on fresh seeds: " + _EDGE + ".",
    },
    plot="training_plots:training",
    each="measurement",
    followers=["gain"],
    pools_pairs=True,
    guarded=["gain"],
)


class Train(BalanceStudy[TrainOptions]):
    name, view = "train", _VIEW

    def adjusted(self, setup: Setup) -> Setup:
        if not self.game.decisions:
            raise self.refusal("nobody makes a decision")
        if self.game.all_alike and setup.entrants is not None:
            raise InputError(
                f"all start alike in {self.game.name}. Give their number in --players."
            )
        self._bot = _one(self.options.bot, "bot") or LEARNED
        self._player = player_for(self.game, self._bot)
        # A game that packs its own rules has a panel for each line-up.
        has_one_lineup = self.game.all_alike or (
            self.game.packs_itself and not self._player.written
        )
        return dataclasses.replace(
            setup, kind=SIMULATE.name if has_one_lineup else None, bots=[self._bot]
        )

    def prepare(self) -> None:
        against = _one(self.options.against, "against")
        self._way: Curve | Fitting
        if self._player.name.partition(":")[0] == LEARNED:
            against = against or plain_bot(self.game)
            self._way = Curve(self, self._player, against)
        elif self._player.written and self._player.written.numbers:
            self._way = Fitting(self, self._player, against)
        else:
            raise InputError(
                f"the {self._player.name} bot has no numbers to tune. Name learned, or a written "
                "bot that takes numbers after luck."
            )
        self.asked["against"] = against and player_for(self.game, against).name
        self.notes[:] = [note for note in self.notes if note != RANDOM_PLAY]
        self._out: str | None = None

    def claim_outputs(self) -> None:
        super().claim_outputs()
        if self.options.out is not None:
            self._out = guard.claim(self.options.out, self._way.output())

    def find(self) -> Found:
        sides = self.variant(bots="random")
        ((_, tallies),) = self.variants.tallies([sides], _GAMES_TO_SEE_THE_SIDES)
        return self._way.find(self._out, is_cooperative=fair_share(tallies) == 1)


def _one(given: "Bots | None", what: str) -> BotOption | None:
    bots = option_values.bots_from(given, what)
    if bots and bots[1:]:
        raise InputError(f"{what} takes one bot, not {len(bots)}.")
    return bots[0] if bots else None
