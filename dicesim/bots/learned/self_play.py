"""The loop in which one network plays every seat, or one against a rival, and learns.

With no network, it takes samples.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from dicesim.bots.basic import any_move
from dicesim.bots.learned import learning, policy
from dicesim.bots.learned import network as net
from dicesim.bots.learned import trail as trails
from dicesim.bots.learned.network import Panel
from dicesim.engine.backend.bot_calls import ask
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.memory import clear, copy
from dicesim.engine.backend.raw_reads import BLOCK, differing_words
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.contract import NOBODY, Packed, Play
from dicesim.engine.game.moves import Moves, move_at
from dicesim.engine.game.outcome import Outcome, share_of
from dicesim.engine.kernel.dice import happens
from dicesim.engine.kernel.records import Layout, Record, dtype_of
from dicesim.engine.kernel.streams import Stream, below, mix, open_at
from dicesim.engine.play.steps import build_steps, endless, no_effect, outcome_of

_SAMPLE_BYTES, _MOST_SAMPLES = 16_000_000, 4_096
_MOST_RETOLD = 100_000  # moves
_SECRETS_TESTED = 8  # at one decision in so many
_TRIALS = 0.1  # the share of the moves that are random
_LAST_RATE = 0.01  # of a stage's first


class Course(Record):
    """What the loop is to do, and what it has seen."""

    seed: int
    index: int  # of the game under way
    pause_at: int  # the effort after which it returns
    pause_before: int  # and the game before which it does
    rivals_effort: int  # for each move; 0 if the network plays every seat
    stage_effort: int  # over which the rate falls
    first_rate: float
    is_a_pilot: bool
    chosen: int  # moves of the game under way
    is_retold: bool  # whether those are made again, to find the line of a fault
    sampled: float  # the share of a pilot's decisions
    samples: int
    games: int
    decisions: int
    most_moves: int
    longest: int
    rivalries: int  # games with more than one side
    won: float  # by the first seat
    lowest_score: int
    highest_score: int


def work_for(game: Play) -> Layout:
    position = policy.position_of(game)
    # The position before a move, then with its secrets dealt again; its afterstate; and the next.
    views = [(name, position) for name in ("before", "dealt", "afterstate", "following")]
    sample = np.dtype([("mover", np.int64), ("opener", np.int64), *views], align=True)
    fields = [
        ("pupil", learning.PUPIL),
        ("course", dtype_of(Course)),
        ("chance", dtype_of(Stream)),
        ("luck", dtype_of(Stream)),
        ("outcome", outcome_of(game)),
        ("moves", dtype_of(Moves)),
        ("state", game.state),
        ("state_end", np.int8, BLOCK),
        ("other", game.state),
        ("other_end", np.int8, BLOCK),
        ("room", policy.room_for(game)),
        ("chosen", np.int64, _MOST_RETOLD),
        ("samples", sample, max(256, min(_SAMPLE_BYTES // sample.itemsize, _MOST_SAMPLES))),
    ]
    return np.dtype(fields, align=True)


def loop_for(game: Play) -> Callable[..., None]:
    return _build(game, policy.parts_for(game))


@functools.lru_cache(maxsize=64)
def _build(game: Play, parts: policy.Parts) -> Callable[..., None]:
    assert game.decisions is not None
    setup, apply, max_moves = game.setup, game.decisions.apply, game.decisions.max_moves
    redeal, has_secrets = game.decisions.redeal or no_effect, game.decisions.redeal is not None
    _, _, best_move, imagine, look, light_afterstate, progress, judge_afterstate = parts
    next_decision, judge = build_steps(game)
    never_ends, state_bytes = endless("the game", max_moves), game.state.itemsize

    def verdict_on(rules: Packed, moves: Moves, end: int, panel: Panel, room: Any) -> float:
        """A number that tells apart the ways in which an afterstate ends the game."""
        if end != policy.OVER or not judge_afterstate(rules, moves, room, panel.inputs.seats):
            return 0.0
        verdict = policy.reached(panel, room.outcome)
        for seat in range(panel.inputs.seats):
            verdict = 4 * verdict + room.outcome.standing[seat]
        return verdict

    def test_for_secrets(work: Any, rules: Packed, panel: Panel, seat: int) -> None:
        """Mark a move whose afterstate, or whose end of the game, depends on what was dealt."""
        state, moves, room = work.state, work.moves, work.room
        move = any_move(state, rules, moves, work.luck)
        copy(room.dealt, state)
        redeal(room.dealt, rules, seat, work.luck)
        end = imagine(room.dealt, rules, moves, move, room)
        copy(work.other, room.after)
        verdict = verdict_on(rules, moves, end, panel, room)
        true_end = imagine(state, rules, moves, move, room)
        reveals = true_end != end or verdict_on(rules, moves, true_end, panel, room) != verdict
        for offset in range(0, state_bytes, BLOCK):
            secret = differing_words(state, room.dealt, offset)
            reveals |= differing_words(room.after, work.other, offset) & ~secret != 0
        if reveals:
            panel.each[0].reveals[net.move_row(move)] = True

    def take_sample(work: Any, rules: Packed, sample: Any, move: int) -> None:
        room, seat = work.room, sample.mover
        copy(sample.before, look(work.state, rules, seat, room.dealt_seen))
        copy(room.dealt, work.state)
        redeal(room.dealt, rules, seat, work.luck)
        copy(sample.dealt, look(room.dealt, rules, seat, room.dealt_seen))
        imagine(work.state, rules, work.moves, move, room)
        copy(sample.afterstate, look(room.after, rules, seat, room.after_seen))

    def practise(work: Any, rules: Packed, panel: Panel, seat: int) -> int:
        """Choose a move, and note its true afterstate, with the secrets as they are."""
        state, moves, luck, room = work.state, work.moves, work.luck, work.room
        if has_secrets and below(luck, _SECRETS_TESTED) == 0:
            test_for_secrets(work, rules, panel, seat)
        is_a_trial = happens(luck, _TRIALS) or moves.made > panel.settings.patience
        if is_a_trial:
            move = any_move(state, rules, moves, luck)
        else:
            move = best_move(state, rules, moves, luck, panel, room, policy.HASTE)
        end = imagine(state, rules, moves, move, room)
        if trails.is_long(work.pupil.trail) or (is_a_trial and end == policy.OVER):
            learning.learn(work.pupil, panel, luck, False, room.effort)
        if end != policy.OVER:
            in_hand = progress(rules, moves, panel, room)
            light_afterstate(state, rules, moves, move, end, panel, room)
            learning.note(work.pupil, panel, room.lit, seat, in_hand, is_a_trial)
        return move

    def play_games(
        work: Any, rules: Packed, panel: Panel, seatings: Any, bans: Any, rival: Any
    ) -> None:
        """Games take the rows of `seatings`, and of `bans`, in turn. So they take the seats."""
        state, moves, course, chance = work.state, work.moves, work.course, work.chance
        while effort_of(work) < course.pause_at and course.index < course.pause_before:
            seating = seatings[course.index % len(seatings)]
            rounds = course.index // len(seatings)
            own_seat, moves.member = rounds % len(seating), rounds // len(seating) % net.MEMBERS
            _begin_game(work, bans[course.index % len(seatings)])
            setup(state, rules, seating, chance)
            opener = seat = next_decision(state, rules, moves, len(seating))
            while seat != NOBODY:
                if moves.made == max_moves:
                    if course.is_a_pilot:
                        raise Breach(FaultCode.ENDLESS, "to_move", never_ends)
                    break
                moves.turn, is_sampled = chance.turn, False
                if course.is_retold and moves.made < course.chosen:
                    move = work.chosen[moves.made]
                elif moves.count == 1:
                    move = move_at(moves, 0)
                elif course.is_a_pilot:
                    move = any_move(state, rules, moves, work.luck)
                    course.decisions += 1
                    is_sampled = course.samples < len(work.samples) and happens(
                        work.luck, course.sampled
                    )
                elif course.rivals_effort and seat != own_seat:
                    move = ask(rival.each[0], state, rules, moves, work.luck)
                    work.room.effort += course.rivals_effort
                else:
                    move = practise(work, rules, panel, seat)
                if is_sampled:
                    sample = work.samples[course.samples]
                    sample.mover, sample.opener = seat, opener
                    take_sample(work, rules, sample, move)
                if not course.is_retold and moves.made < _MOST_RETOLD:
                    work.chosen[moves.made], course.chosen = move, moves.made + 1
                apply(state, rules, move, chance)
                if is_sampled:
                    following = look(state, rules, seat, work.room.after_seen)
                    copy(work.samples[course.samples].following, following)
                    course.samples += 1
                moves.made += 1
                seat = next_decision(state, rules, moves, len(seating))
            if seat == NOBODY:
                judge(state, rules, work.outcome, len(seating), chance.turn or moves.made)
                _note_outcome(work, panel, work.outcome)
            work.room.effort += 1 if course.is_a_pilot else 64 + 8 * moves.made
            if not course.is_a_pilot:
                learning.learn(work.pupil, panel, work.luck, seat == NOBODY, work.room.effort)
            course.index += 1

    return play_games


@kernel
def effort_of(work: Any) -> int:
    return int(work.room.effort + work.pupil.effort)


@kernel
def _begin_game(work: Any, bans: Any) -> None:
    course = work.course
    open_at(work.chance, mix(course.seed ^ mix(course.index)), 1)
    open_at(work.luck, mix(~course.seed ^ mix(course.index)), 2)
    clear(work.state)
    work.moves.made, course.chosen = 0, course.chosen if course.is_retold else 0
    for seat in range(len(bans)):
        work.moves.bans[seat] = bans[seat]
    left = max(1 - effort_of(work) / course.stage_effort, _LAST_RATE)
    work.pupil.rate = course.first_rate * left


@kernel
def _note_outcome(work: Any, panel: Panel, outcome: Outcome) -> None:
    course, score, has_rivals = work.course, 0, False
    episode = trails.episode_at(work.pupil.trail, work.pupil.trail.episodes)
    for seat in range(outcome.seats):
        episode.wins[seat] = share_of(outcome, seat)
        score += outcome.score[seat]
        has_rivals |= outcome.side[seat] != 0
    episode.total = policy.reached(panel, outcome)
    course.lowest_score = min(course.lowest_score, score) if course.games else score
    course.highest_score = max(course.highest_score, score) if course.games else score
    course.games += 1
    course.rivalries += has_rivals
    course.won += episode.wins[0]
    is_in_doubt = panel.settings.aim != net.WIN and 0 < course.won < course.games
    if is_in_doubt and 2 * effort_of(work) < course.stage_effort:  # There is time to learn it.
        panel.each[0].win_worth = net.WIN_WORTH
    course.most_moves = max(course.most_moves, work.moves.made)
    course.longest = max(course.longest, outcome.length)
