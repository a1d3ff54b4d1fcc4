"""A position of Dice Forge that a test sets up and plays in plain Python, in the game's words."""

from dicesim.engine.game.moves import Moves
from dicesim.engine.game.outcome import outcome_dtype, reset
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate, new
from dicesim.engine.rules.resolve import Changes
from dicesim.games import find_game
from dicesim.games.dice_forge import moves, play, scoring, table, tasks
from dicesim.games.dice_forge import state as df
from dicesim.games.dice_forge.bots import choice, outlook, tastes
from dicesim.kit.bits import members_of
from dicesim.kit.custom import push, top
from dicesim.studies.plan.request import rules_of
from dicesim.studies.verify.positions import stream

GAME = find_game("dice-forge")
LETTERS = "GSMP"
KINDS = {getattr(tasks, name): name for name in dir(tasks) if name.isupper()}
NOTHING = "x3"  # Two of them, or one alone, give nothing.


class Position:
    """Every feat is on the islands, nobody holds anything, and no task waits.

    A die is given one face on all its sides, so that no test depends on a roll.
    """

    def __init__(self, *dice, seats=3, seed=0, **changes):
        model = rules_of(GAME, [Changes(changes)])
        self.faces, self.feats = list(model.faces), list(model.feats)
        self.rules = plain(GAME.line_up(model, ["p"] * seats).packed)
        self.state, self.chance = plain(new(df.State)), stream(seed)
        table.lay_out(self.state, self.rules, seats, self.chance)
        self.layout = [self.feats[k] for k in members_of(self.state.on_islands)]
        self.state.turn, self.state.on_islands = 1, 2 ** len(self.feats) - 1
        for feat in range(len(self.feats)):
            self.state.cards_left[feat] = self.rules.stack_size
        for seat in range(seats):
            self.give(seat, "")
            self.load(seat, dice[seat] if seat < len(dice) else f"{NOTHING} {NOTHING}")

    def load(self, seat, faces):
        for die, face in enumerate(faces.split()):
            self.state.showing[2 * seat + die] = self.faces.index(face)
            for side in range(6):
                self.state.players[seat].sides[die][side] = self.faces.index(face)
        return self

    def give(self, seat, goods):
        """All that the seat holds, as in "3G 2S"."""
        amounts = {part[-1]: int(part[:-1]) for part in goods.split()}
        for resource, letter in enumerate(LETTERS):
            self.state.players[seat].goods[resource] = amounts.get(letter, 0)
        return self

    def goods(self, seat=0):
        held = zip(self.state.players[seat].goods, LETTERS, strict=True)
        return " ".join(f"{amount}{letter}" for amount, letter in held if amount)

    def die(self, seat, die):
        return [self.faces[df.face_of(side)] for side in self.state.players[seat].sides[die]]

    def counter(self, name, seat=0):
        return self.state.players[seat].counters[df.COUNTERS.index(name)]

    def start(self, kind, seat=0, subject=0, detail=0):
        push(self.state, kind, seat, subject, detail)
        play.run_on(self.state, self.rules, self.chance)
        return self

    def bless(self, seat=0, which=df.BOTH_DICE):
        return self.start(tasks.BLESS, seat, which, df.NO_FEAT)

    def act(self, seat=0):
        """The seat's last action of a turn."""
        self.state.active, self.state.actions = seat, 1
        return self.start(tasks.ACT, seat)

    def turn(self, seat=0):
        """A whole turn, which is the game's last."""
        self.state.turn, self.rules.turns = seat, seat + 1
        return self.start(tasks.NEXT_TURN)

    def perform(self, feat, *answers, seat=0):
        """With just the shards for it, on top of what the seat holds."""
        me, card = self.state.players[seat], self.rules.feats[self.feats.index(feat)]
        me.goods[df.SUN] += card.sun
        me.goods[df.MOON] += card.moon
        return self.act(seat).do(feat, *answers)

    @property
    def asked(self):
        """The seat to move and its kind of decision, or None once nothing is left to do."""
        task = self.state.depth and top(self.state)
        return (task.seat, KINDS[task.kind]) if self.state.depth else None

    def choices(self):
        offered = plain(new(Moves))
        moves.legal(self.state, self.rules, offered)
        return {self._words(move): move for move in offered}

    def do(self, *words):
        for word in words:
            play.apply(self.state, self.rules, self.choices()[word], self.chance)
        return self

    def greedy(self):
        offered = plain(new(Moves))
        moves.legal(self.state, self.rules, offered)
        own = plain(tastes.tastes_of(None, **tastes.GREEDY)), plain(new(outlook.Outlook))
        return self._words(choice.choose(self.state, self.rules, offered, None, *own))

    def outcome(self):
        outcome = plain(allocate(outcome_dtype(4, len(df.COUNTERS))))
        reset(outcome, self.state.seats, 0)
        scoring.result(self.state, self.rules, outcome)
        return outcome

    def _words(self, move):
        action, subject, task = moves.action_of(move), moves.subject_of(move), top(self.state)
        if action != moves.ANSWER:
            names = self.faces if action in (moves.BUY, moves.TAKE) else self.feats
            if move == moves.PASS:
                return "pass"
            return f"use {names[subject]}" if action == moves.USE else names[subject]
        if task.kind in (tasks.PICK, tasks.PICK_GIFT):
            return LETTERS[subject]
        if task.kind == tasks.FORGE:
            die, side = divmod(subject, 6)
            return f"{('light', 'dark')[die]} {self.die(task.seat, die)[side]}"
        if task.kind == tasks.COPY:
            side = moves.in_the_mirror(self.state, self.rules, subject)
            return f"{subject // 2}:{self.faces[df.face_of(side)]}"
        return divmod(subject, 8) if task.kind == tasks.PICK_PAIR else subject
