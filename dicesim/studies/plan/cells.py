"""The cell of a table of entrants, and the labels under which their tallies are shown."""

import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.bots.basic import INLINE, RANDOM
from dicesim.bots.choosing import choose_bots
from dicesim.engine.backend.bot_calls import Mind
from dicesim.engine.fights.fight_loop import FightCell
from dicesim.engine.game.assembly import alike
from dicesim.engine.game.contract import Machine
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play.cell import Cell
from dicesim.studies.plan.command_line import replay_command
from dicesim.studies.plan.request import Request
from dicesim.studies.plan.venues import rehearse, venue_for

AnyCell = Cell | FightCell
RANDOM_PLAY = "these rates hold for random play. Sensible players may reverse the ranking."


@dataclass(frozen=True)
class Labels:
    """All that a table needs to know of a cell beside its tally, as plain data."""

    entrants: Sequence[str]
    bots: Sequence[str] = ()  # none in a game without seats
    endings: Sequence[str] = ()  # of a fight, its outcomes
    lengths: Sequence[int] = ()  # the least and the most
    lowest_score: int = 0
    counters: Sequence[str] = ()
    row_counters: Sequence[str] = ()
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    groups: Mapping[str, Sequence[int]] = field(default_factory=dict)
    scores: int = 0  # how many there can be
    features: Sequence[str] = ()
    own_names: Sequence[Mapping[str, str]] = ()  # by entrant, for counters and features
    measures: Mapping[str, int] = field(default_factory=dict)  # of a fight: the most of each
    sums: Mapping[str, Sequence[float]] = field(default_factory=dict)  # as in its `Bout`
    numbers: Sequence[str] = ()  # that a fight returns, which have no known range

    @property
    def facets(self) -> list[int]:
        """The sizes of the parts of a fight's counts."""
        return [len(self.endings) or 1, *(most + 1 for most in self.measures.values())]

    @property
    def rows(self) -> list[str]:
        """Of a tally's counters."""
        return [*self.counters, *self.features]

    def own_name(self, place: int, name: str) -> str:
        """What an entrant calls a counter or a feature. Empty if it has no such thing."""
        return self.own_names[place].get(name, name) if self.own_names else name


def table_of(request: Request, places: Sequence[int], seated: dict[int, Any] | None = None) -> Cell:
    """The cell in which the entrants at these places of the request's list play each other.

    `seated` keeps each written bot, whose table may be slow to make, for the next cell.
    """
    game, seed, seated = request.game, request.seed, {} if seated is None else seated
    assert game.play is not None
    entrants = alike(len(places)) if game.all_alike else [request.entrants[k] for k in places]
    bots = [request.bots[k] for k in places if request.bots]
    if game.all_alike and list(places) != list(range(len(places))):
        # Pairs of bots have the same entrants, and yet must not share their dice.
        seed = key_for(seed, list(map(str, places)), "pair").start % 10**12
    venue = venue_for(request, entrants, bots)
    for bot in bots:
        if id(bot) not in seated and not (bot.has_a_panel or bot.is_per_entrant):
            seated[id(bot)] = bot.seated(venue)

    panels = {id(bot): bot for bot in bots if bot.has_a_panel and not bot.is_per_entrant}

    def bots_under(bans: tuple[int, ...]) -> list[Any]:
        here = dataclasses.replace(venue, bans=bans, home=venue.home or venue)
        minds = seated | {key: bot.seated(here) for key, bot in panels.items()}
        return [
            bot.seated(dataclasses.replace(here, place=k)) if bot.is_per_entrant else minds[id(bot)]
            for k, bot in enumerate(bots)
        ]

    bot_names = tuple(bot.name for bot in bots)
    replay = functools.partial(replay_command, request, places, seed)
    cell = Cell(
        title=game.name,
        game=game.play,
        lineup=venue.lineup,
        bots=bots_under(()),
        inline=INLINE,
        seed=seed,
        rotate=venue.rotate,
        is_seated=game.is_seated,
        names=bot_names if request.is_named_after_bots else venue.lineup.entrants,
        bot_names=bot_names,
        replay_command=None if venue.home else replay,  # `replay` would train another bot.
        bots_under=bots_under,
    )
    if not any(bot.training for bot in bots):
        return cell
    at_random = tuple(choose_bots(game, [RANDOM.name], len(request.entrants)))
    replay = functools.partial(
        replay_command, dataclasses.replace(request, bots=at_random), places, seed
    )
    return dataclasses.replace(
        cell, rehearse=functools.cache(functools.partial(rehearse, cell, replay))
    )


def rotation_of(cells: Sequence[AnyCell]) -> int:
    """The fewest games after which every cell has played all its seatings equally often."""
    return math.lcm(*(cell.rotation for cell in cells))


def labels_of(cell: AnyCell, game: Machine) -> Labels:
    if isinstance(cell, FightCell):
        return Labels(
            [cell.bout.attacker, cell.bout.defender],
            endings=cell.outcomes,
            measures=dict(game.combat.measures if game.combat else {}),
            sums={name: list(factors) for name, factors in cell.bout.sums.items()},
            numbers=list(cell.measures) if cell.fight.numbers else (),
        )
    lineup = cell.lineup
    return Labels(
        entrants=cell.names,
        bots=list(cell.bot_names) or ["" for _ in cell.names if cell.is_seated],
        endings=cell.game.endings,
        lengths=(lineup.lengths[0], lineup.lengths[-1]),
        lowest_score=lineup.scores.start,
        counters=cell.game.counters_at(lineup),
        scores=len(lineup.scores),
        features=lineup.features,
        own_names=lineup.own_names,
        row_counters=game.row_counters,
        columns=_team_column(lineup.teams, len(cell.names)) | dict(lineup.columns),
        groups=lineup.groups,
    )


def _team_column(teams: Sequence[Sequence[int]], entrants: int) -> dict[str, Sequence[str]]:
    """A team is named by the places of its members, such as "1+3"."""
    own = [next((team for team in teams if k in team), [k]) for k in range(entrants)]
    return {"team": ["+".join(str(k + 1) for k in team) for team in own]} if teams else {}


def unused_notes(by_table: Sequence[Sequence[str]]) -> list[str]:
    """For the keys of the rules that no table reads."""
    everywhere = set.intersection(*map(set, by_table or [()]))
    return [f"{key} has no effect: it names nobody who plays." for key in sorted(everywhere)]


def notes_on(request: Request, cells: Sequence[AnyCell]) -> list[str]:
    """What a reader of the result should be warned of."""
    tables = [cell.lineup if isinstance(cell, Cell) else cell.bout for cell in cells]
    notes = [note for table in tables for note in table.notes]
    notes += unused_notes([table.unused for table in tables])
    notes += placeholder_notes(request)
    notes += [note for bot in request.bots for note in bot.notes]
    minds = (bot for cell in cells if isinstance(cell, Cell) for bot in cell.bots)
    notes += [note for mind in minds if isinstance(mind, Mind) for note in mind.notes]
    if request.unseated:
        everyone = len(request.entrants) + request.unseated
        notes.append(
            f"only the first {len(request.entrants)} of {everyone:,} entrants have a seat. "
            "Name who plays in --entrants."
        )
    is_random = [bot.name == RANDOM.name for bot in request.bots]
    # Where the bots are the entrants, a ranking of them is the very question.
    if any(is_random) and (all(is_random) or not request.is_named_after_bots):
        notes.append(RANDOM_PLAY)
    return list(dict.fromkeys(notes))


def placeholder_notes(request: Request) -> list[str]:
    return [
        f"the {name} table holds placeholders, not the real game's figures. "
        f"Give your own with --set {name}=FILE."
        for name in request.placeholders
    ]
