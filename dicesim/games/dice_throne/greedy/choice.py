"""The answer of `greedy` to each kind of decision."""

from dicesim.games.dice_throne import damage, dice, move_codes, tasks, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import keeping, playing, tampering, worth
from dicesim.games.dice_throne.greedy.keeping import Prospects
from dicesim.games.dice_throne.rolls import FIRST_ROLL
from dicesim.games.dice_throne.state import Dice, Packed, State
from dicesim.kit import Moves, Stream, banned, kernel
from dicesim.kit.bits import has, highest, lowest, only, size, without_lowest
from dicesim.kit.custom import Task, subroutine, top

_WORTH_STOPPING = 7.0  # an opponent's ability, before a card is spent on it
_ROOM_FOR_CHI = 2
_WORTH_DEFENDING = 5  # damage, before a card is spent on the defence roll


@subroutine
def choose(state: State, rules: Packed, moves: Moves, luck: Stream, cache: Prospects) -> int:
    task = top(state)
    kind, seat = task.kind, task.seat
    if cache.banned != banned(moves, state.active):
        cache.banned, cache.position = banned(moves, state.active), 0
    if kind == tasks.WINDOW:
        return _respond(state, rules, task, moves.offers[1].members, cache)
    if kind == tasks.OFFEND:
        return _offend(state, rules, moves.offers[1].members, cache)
    if kind == tasks.MAIN_PHASE:
        me, cards = state.players[seat], moves.offers[1].members
        if has(me.held, tokens.KNOCKDOWN) and state.phases == 0:  # It keeps the CP to get up.
            cards &= rules.heroes[me.hero].up_to_cp[max(0, me.cp - tokens.KNOCKDOWN_CP)]
        return playing.in_main_phase(state, rules, cards)
    if kind == tasks.DISCARD:
        return move_codes.move_of(
            move_codes.SELL, playing.least_needed(state, rules, state.players[seat].hand)
        )
    if kind == tasks.DEFEND:
        return move_codes.move_of(
            move_codes.DECLARE, _best_defence(state, rules, seat, moves.offers[1].members)
        )
    if kind == tasks.PICK_TOKEN:
        _, holder, token = worth.best_removal(state, seat, tasks.op_of(state, rules, task))
        return (
            moves[0]
            if holder == dt.NONE
            else move_codes.move_of(move_codes.ANSWER, holder * move_codes.TOKENS_OF_A_SEAT + token)
        )
    answer = _answer(state, rules, task, moves.offers[1].members, cache)
    return moves[0] if answer == dt.NONE else move_codes.move_of(move_codes.ANSWER, answer)


@kernel
def _offend(state: State, rules: Packed, cards: int, prospects: Prospects) -> int:
    me, attempts = state.players[state.active], state.phase.attempts
    hero, roll = rules.heroes[me.hero], dice.number_of(rules, state.dice[dt.OFFENCE])
    cards &= hero.changes_dice
    if attempts or cards:
        keeping.look_ahead(state, rules, max(0, attempts - 1), prospects)
    else:
        keeping.price_variants(state, rules, prospects)
    now, variant = keeping.best_variant(hero.met[roll] & me.variants, prospects)
    if attempts:
        expected, again = keeping.best_reroll(rules, roll, prospects)
        if expected > now + 1e-9:
            return move_codes.move_of(move_codes.ROLL_AGAIN, again)
    move = (
        playing.best_tampering(state, rules, state.active, cards, prospects)
        if cards
        else move_codes.PASS
    )
    return (
        move_codes.move_of(move_codes.DECLARE, variant)
        if move == move_codes.PASS and variant != dt.NONE
        else move
    )


@kernel
def _respond(state: State, rules: Packed, task: Task, cards: int, prospects: Prospects) -> int:
    seat, phase, me = task.seat, state.phase, state.players[task.seat]
    hero = rules.heroes[me.hero]
    if task.detail == tasks.ON_DECLARATION:
        is_friend = me.side == state.players[state.active].side
        cards &= hero.changes_dice
        if not is_friend:
            cards &= ~hero.needs_attempt_at[dt.OFFENCE]
        if not cards or (not is_friend and _is_harmless(state, rules, prospects)):
            return move_codes.PASS
        keeping.look_ahead(state, rules, phase.attempts, prospects)
        return playing.best_tampering(state, rules, seat, cards, prospects)
    if task.detail == tasks.ON_DICE:
        cards &= hero.needs_attempt_at[dt.DEFENCE]
        if cards and seat == phase.target and phase.attack >= _WORTH_DEFENDING:
            poor = _poor_defence(state, rules, seat)
            return (
                move_codes.move_of(move_codes.PLAY, lowest(cards))
                if 2 * size(poor) > state.dice[dt.DEFENCE].count
                else move_codes.PASS
            )
        return move_codes.PASS
    # Nothing is lost by waiting until the defence has been rolled, but room for the Chi it brings.
    if state.tasks[state.depth - 2].kind == tasks.DEFEND:
        is_full = me.tokens[tokens.CHI] + _ROOM_FOR_CHI > me.limits[tokens.CHI]
        cards &= (
            hero.by_token[tokens.CHI] & hero.guards_self
            if is_full and not has(me.held, tokens.EVASIVE)
            else 0
        )
        if not cards:
            return move_codes.PASS
    return playing.best_play(state, rules, seat, cards)


@kernel
def _is_harmless(state: State, rules: Packed, prospects: Prospects) -> bool:
    if state.phase.variant == dt.NONE:
        return True
    keeping.price_variants(state, rules, prospects)
    return prospects.by_variant[state.phase.variant] < _WORTH_STOPPING


@kernel
def _best_defence(state: State, rules: Packed, seat: int, variants: int) -> int:
    hero, best, chosen = rules.heroes[state.players[seat].hero], -1e9, lowest(variants)
    while variants and (size(variants) > 1 or best > -1e9):
        variant = hero.variants[lowest(variants)]
        merit = worth.of_program(
            state, rules, seat, state.active, variant.start, variant.end, False
        )
        if merit > best:
            best, chosen = merit, lowest(variants)
        variants = without_lowest(variants)
    return chosen


@kernel
def _showing(rolled: Dice, faces: int) -> int:
    """The set of the dice that show one of these faces."""
    found = 0
    for die in range(rolled.count):
        found |= only(die) if has(faces, rolled.faces[die]) else 0
    return found


@subroutine
def _poor_defence(state: State, rules: Packed, seat: int) -> int:
    me = state.players[seat]
    hero, variants = rules.heroes[me.hero], me.variants & rules.heroes[me.hero].defences
    while variants and hero.variants[lowest(variants)].ability != state.phase.defence:
        variants = without_lowest(variants)
    return (
        _showing(state.dice[dt.DEFENCE], hero.variants[lowest(variants)].poor_faces)
        if variants
        else 0
    )


@kernel
def _answer(state: State, rules: Packed, task: Task, answers: int, prospects: Prospects) -> int:
    """NONE for the most passive."""
    kind, seat = task.kind, task.seat
    if kind == tasks.PAY_KNOCKDOWN:
        return 0
    if kind == tasks.PICK_TARGET:
        return _best_target(state, seat, answers)
    if kind == tasks.ROLL_SOME_AGAIN:
        poor = _poor_defence(state, rules, seat)
        return poor if poor else dt.NONE
    if kind == tasks.PICK_RECEIVER:
        return _best_player(state, seat, answers, has(tokens.NEGATIVE, task.detail))
    op, rival = tasks.op_of(state, rules, task), worth.weakest_opponent(state, seat)
    ops = rules.heroes[state.players[seat].hero].ops
    if kind == tasks.PICK_PLAYER:
        first = ops[task.subject + 1]
        if first.code == dt.PREVENT:
            return worth.most_hurt(state, rules, seat)
        is_hostile = first.code in (dt.TYPELESS, dt.LOSE_CP, dt.STEAL_CP, dt.DISCARD)
        is_hostile |= first.code == dt.GIVE and has(tokens.NEGATIVE, first.subject)
        return _best_player(state, seat, answers, op.subject == dt.OPPONENT or is_hostile)
    if kind == tasks.SPEND:
        return _how_many(state, rules, task, rival, highest(answers))
    if kind == tasks.CHOOSE:
        option, best, chosen = task.subject + 1, -1e9, 0
        for answer in range(op.subject):
            merit = worth.of_program(state, rules, seat, rival, option + 1, ops[option].end, False)
            if merit > best:
                best, chosen = merit, answer
            option = ops[option].end
        return chosen
    if op.code == dt.ROLL:
        poor = _showing(state.dice[dt.SIDE_ROLL], op.poor_faces) & answers
        return lowest(poor) if poor else dt.NONE
    return _change_a_die(state, rules, task, prospects) if state.open == dt.OFFENCE else dt.NONE


@kernel
def _change_a_die(state: State, rules: Packed, task: Task, prospects: Prospects) -> int:
    op = tasks.op_of(state, rules, task)
    is_friend = state.players[task.seat].side == state.players[state.active].side
    keeping.look_ahead(
        state, rules, 0 if task.seat == state.active else state.phase.attempts, prospects
    )
    sign = 1.0 if is_friend else -1.0
    merit, answer = tampering.best_change(state, rules, op, task.detail, sign, prospects)
    now = (
        sign
        * keeping.by_keep(prospects)[FIRST_ROLL + dice.number_of(rules, state.dice[dt.OFFENCE])]
    )
    return answer if merit > now or task.detail == op.constant else dt.NONE


@kernel
def _how_many(state: State, rules: Packed, task: Task, rival: int, most: int) -> int:
    op, me = tasks.op_of(state, rules, task), state.players[task.seat]
    hero = rules.heroes[me.hero]
    first = hero.ops[task.subject + 1]
    each = (
        first.constant + 0.0
        if first.code in (dt.DAMAGE, dt.ADD)
        else worth.of_program(state, rules, task.seat, rival, task.subject + 1, op.end, False)
    )
    price = worth.of_cp(me, hero) if op.subject == tokens.CP else worth.TOKENS[op.subject]
    if first.code == dt.GIVE and first.constant and op.end > task.subject + 1:
        most = min(most, (me.limits[first.subject] - me.tokens[first.subject]) // first.constant)
    return most if each > price else 0


@kernel
def _best_player(state: State, seat: int, seats: int, is_hostile: bool) -> int:
    rivals = damage.opponents(state, seat)
    if is_hostile:
        weakest = worth.weakest_opponent(state, seat)
        return (
            weakest if has(seats, weakest) else lowest(seats & rivals if seats & rivals else seats)
        )
    return seat if has(seats, seat) else lowest(seats & ~rivals if seats & ~rivals else seats)


@kernel
def _best_target(state: State, seat: int, seats: int) -> int:
    """One that would fall, or else the healthiest. The defenders offer their best guarded."""
    best, chosen = -1e9, lowest(seats)
    for later in range(1, state.seats):
        other = (state.active + later) % state.seats
        them = state.players[other]
        health = state.health[them.side]
        would_fall = health + worth.DEFENCE <= state.phase.attack
        merit = health + (100.0 if would_fall else 0.0)
        merit += (
            tokens.TARGETED_DAMAGE * them.tokens[tokens.TARGETED]
            - 200 * them.tokens[tokens.SHADOWS]
        )
        merit -= them.tokens[tokens.EVASIVE] + 3 * (
            them.tokens[tokens.PROTECT] + them.tokens[tokens.RETRIBUTION]
        )
        merit *= 1 if seat == state.active else -1
        if has(seats, other) and merit > best:
            best, chosen = merit, other
    return chosen
