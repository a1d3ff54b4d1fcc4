"""Packs the rules of Dice Forge for the kernels."""

from collections.abc import Sequence

from dicesim.games.dice_forge.rules import (
    FACE_EFFECTS,
    FEAT_EFFECTS,
    FEWEST_SEATS,
    MAX_COST,
    DiceForgeRules,
    numbers,
)
from dicesim.games.dice_forge.state import INCOME, POINTS, Packed
from dicesim.kit import NO_FEATURE
from dicesim.kit.bits import set_of
from dicesim.kit.custom import InputError, Lineup, idle_notes, pack

_USUAL_ROUNDS = {2: 9, 3: 10, 4: 9}
_HIGHEST_SCORE = 1_000_000


def line_up(rules: DiceForgeRules, names: Sequence[str]) -> Lineup:
    seats = len(names)
    if len(rules.opening_gold) < seats:
        raise InputError(f"opening_gold has {len(rules.opening_gold)} seats, but {seats} play.")
    rounds = rules.rounds or _USUAL_ROUNDS[seats]
    packed = pack(Packed, rules)
    packed.turns = rounds * seats
    packed.blessings = 2 if seats == FEWEST_SEATS else 1
    packed.stack_size = rules.cards_in_a_stack(seats)
    packed.hammer_stage = rules.hammer.stage
    lists = [
        (packed.hammer_points, (rules.hammer.first, rules.hammer.second)),
        (packed.opening_gold, rules.opening_gold),
        (packed.caps, (rules.caps.gold, rules.caps.sun, rules.caps.moon)),
        (packed.dice[0], numbers("", "", rules.light_die, rules.faces)),
        (packed.dice[1], numbers("", "", rules.dark_die, rules.faces)),
    ]
    for row, values in lists:
        _fill(row, values)
    features = _pack_faces(packed, rules)
    features += _pack_feats(packed, rules, len(features))
    most = highest_score(rules, seats, rounds, int(packed.stack_size))
    if most > _HIGHEST_SCORE:
        raise InputError(f"these rules could give scores past the limit of {_HIGHEST_SCORE:,}.")
    return Lineup(
        entrants=tuple(names),
        packed=packed,
        lengths=range(rounds * seats, rounds * seats + 1),
        scores=range(most + 1),
        features=tuple(features),
        counters=INCOME + 4 * rounds,
        details=rules,
        notes=idle_notes(rules, {"stack_size": rules.stack_per_player and "with stack_per_player"}),
    )


def prices(rules: DiceForgeRules, entrant: str) -> dict[str, list[str]]:
    """Of the feats that can be in play, and of the pools."""
    in_play = {number for stack in rules.stacks() for number in stack}
    found = {
        f"feats.{name}.{shard}": [f"feats.{name}"]
        for number, (name, row) in enumerate(rules.feats.items())
        for shard in ("sun", "moon")
        if number in in_play and getattr(row, shard)
    }
    for name, face in rules.faces.items():
        if face.pool and face.count:
            found.setdefault(f"pools.{face.pool}.cost", []).append(f"faces.{name}")
    return found


def _fill(row: object, values: Sequence[int]) -> None:
    row[: len(values)] = values  # type: ignore[index]


def _pack_faces(packed: Packed, rules: DiceForgeRules) -> list[str]:
    """Gives the features: the faces that can be had."""
    features, rows = list[str](), list(rules.faces.values())
    costs = {k: rules.pools[str(row.pool)].cost for k, row in enumerate(rows) if row.pool}
    for number, (name, row) in enumerate(rules.faces.items()):
        face = packed.faces[number]
        face.effect, face.count = FACE_EFFECTS.index(row.effect), row.count
        face.cost, face.feature = costs.get(number, 0), len(features) if row.count else NO_FEATURE
        _fill(face.gives, row.gives)
        if row.count:
            features.append(f"faces.{name}")
    pools = sorted({row.pool for row in rows} - {0})
    packed.face_count, packed.pool_count = len(rows), len(pools)
    _fill(packed.pools, [set_of(k for k in costs if rows[k].pool == pool) for pool in pools])
    _fill(packed.faces_up_to, _sets_up_to(costs))
    if rules.drop_gold6:
        packed.always_dropped = set_of(numbers("drop_gold6", "face", ["6G"], rules.faces))
    return features


def _pack_feats(packed: Packed, rules: DiceForgeRules, first_feature: int) -> list[str]:
    rows = dict(enumerate(rules.feats.values()))
    for number, row in rows.items():
        feat = packed.feats[number]
        feat.effect, feat.feature = FEAT_EFFECTS.index(row.effect), first_feature + number
        feat.island, feat.sun, feat.moon, feat.points = row.island, row.sun, row.moon, row.points
        feat.times, feat.pays_gold = row.times, row.pays_gold
        feat.faces = set_of(numbers("", "", row.faces, rules.faces)) if row.faces else 0
        _fill(feat.gives, row.gives)
    stacks = rules.stacks()
    packed.stack_count = len(stacks)
    _fill(packed.stacks, list(map(set_of, stacks)))
    packed.reinforcements = set_of(k for k in rows if rows[k].effect.startswith("each-turn"))
    _fill(packed.feats_by_sun, _sets_up_to({k: row.sun for k, row in rows.items()}))
    _fill(packed.feats_by_moon, _sets_up_to({k: row.moon for k, row in rows.items()}))
    return [f"feats.{name}" for name in rules.feats]


def _sets_up_to(costs: dict[int, int]) -> list[int]:
    return [set_of(k for k, cost in costs.items() if cost <= most) for most in range(MAX_COST + 1)]


def highest_score(rules: DiceForgeRules, seats: int, rounds: int, copies: int) -> int:
    """A bound, and a loose one: points have no cap, but the tally of scores needs a size."""
    every = list(rules.feats.values())
    feats, faces = [every[k] for stack in rules.stacks() for k in stack], rules.faces.values()

    def rate(*effects: str) -> int:
        return sum(feat.gives_points for feat in feats if feat.effect in effects)

    converting = [feat for feat in feats if "converting" in feat.effect]
    usual = 3 * max(rules.shield_points, *(face.points for face in faces))
    converted = (
        3
        * max(sum(face.gives[:POINTS]) for face in faces)
        * max((feat.gives_points for feat in converting), default=0)
    )
    tokens = sum(feat.effect == "cerberus" for feat in feats)
    actions = 2 * rounds
    rolls = rounds * max(seats, 4) + actions * (seats - 1)  # in the first step, and when ousted
    points = actions * max(feat.points + feat.gives_points for feat in feats)
    for feat in feats:
        firings = copies * (rounds if feat.effect.startswith("each-turn") else 1)
        if "divine" in feat.effect or "minor" in feat.effect:
            rolls += firings * feat.times
        if feat.effect in ("satyrs", "cerberus", "minotaur"):
            rolls += copies
        if feat.effect.startswith("each-turn"):
            points += firings * feat.gives_points
        if feat.effect == "hammer":
            points += copies * (rules.hammer.first + rules.hammer.second)
        if feat in converting:
            points += converted * copies * (feat.times + tokens)
    points += copies * rate("typhon") * sum(face.count for face in faces)
    points += copies * rate("bear") * actions * seats
    return points + rolls * (usual + 3 * seats * rate("boar"))
