"""The price at which taking a card neither gains nor loses against the best other move."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.files import guard, outputs
from dicesim.stats import break_even, intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.plan import option_values
from dicesim.studies.plan.request import Setup
from dicesim.studies.plan.rules_patch import patch_of
from dicesim.studies.price.items import Item, items_of
from dicesim.studies.price.offers import Offers, Trial
from dicesim.studies.results.findings import Finding, Rows, columns
from dicesim.studies.results.view import CLAIMS, IS_RATE, Shape, View
from dicesim.studies.run.arena import Arena
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work
from dicesim.studies.run.duels import WIN_RATE, Duels
from dicesim.verbs.balancing import PriceOptions
from dicesim.views.tables.table import AMOUNT, EDGE, Measure

TOO_CHEAP, TOO_DEAR, FAIR, UNSURE = "too cheap", "too dear", "fair", "unsure"

_FEWEST_GAMES = 400
_USUAL_STEPS, _GAMES_AT_A_STEP = 5, 2.1
_VISIBLY = 0.05  # steps. An end that is nearer to the price is printed as the price.
_MOST_TOLD, _MOST_CONFIRMATIONS = 6, 3

_PRICES = {"fair_price": Measure(AMOUNT, "")}
_VIEW = View(
    question="what should it cost?",
    tables={
        "table": Shape(["item"], _PRICES, hidden=["rule"]),
        "gains": Shape(
            ("item", "price"),
            {"gain": Measure(EDGE, "", is_by_row=True)},
            title="What it gains to take an item, at each price that was tried",
        ),
        "confirmed": Shape(
            ["item"], _PRICES, hidden=["rule"], title="The new prices, together and on fresh seeds"
        ),
    },
    sentences={
        "price": "{subject[0]} is {verdict}: it costs {price:g}, and its fair price is {size:}.",
        "more": "Also {verdict}: {subject:listed}.",
        f"items.{FAIR}": "Fairly priced: {subject:listed}.",
        f"items.{UNSURE}": "These games cannot tell for {subject:listed}. "
        "To decide, raise {option}.",
        "never": "Never on offer beside another move, at any price: {subject:listed}.",
        "confirmed": "Confirmed together on fresh seeds: "
        "{subject:listed.{{0}} from {{1:g}} to {{2:g}}}.",
        "put back": "With the other new prices, these were not shown to be fairer, and stay as "
        "they were: {subject:listed}.",
        "still": "At the new prices, still {verdict}: {subject:listed}.",
    },
    plot="price_plots:prices",
    each="item and price",
    remark="Fair price: where taking it neither gains nor loses against the best other move.",
    pools_pairs=True,
)


class Priced(NamedTuple):
    item: Item
    trials: Mapping[int, Trial | None]  # by step from its price
    zero: Estimate | None  # in those steps

    @property
    def verdict(self) -> str:
        """A price is off if it is clearly not the fair one, and another step would be nearer."""
        zero, now = self.zero, self.trials[0]
        if zero is None:
            return UNSURE
        sign = now.gain.sign if now else 0  # It decides at the ends of the prices that there are.
        if (zero.low > _VISIBLY and zero.value >= 1 / 2) or (
            zero.low == zero.value == 0 and sign > 0
        ):
            return TOO_CHEAP
        if (zero.high < -_VISIBLY and zero.value <= -1 / 2) or (
            zero.high == zero.value == 0 and sign < 0
        ):
            return TOO_DEAR
        return FAIR if zero.low > -1 and zero.high < 1 and abs(zero.value) <= 1 / 2 else UNSURE

    @property
    def fair_price(self) -> Estimate | None:
        return self.zero and Estimate(*map(self.item.price_at, self.zero))

    @property
    def better_step(self) -> int:
        """0 unless the price is off. With no known limit, it goes as far as it is shown to need."""
        if self.zero is None or self.verdict not in (TOO_CHEAP, TOO_DEAR):
            return 0
        if math.isinf(self.zero.high):
            return min(
                math.ceil(self.zero.low), max(k for k, tried in self.trials.items() if tried)
            )
        return round(self.zero.value * (1 + 1e-9))


class Price(BalanceStudy[PriceOptions]):
    name, view = "price", _VIEW

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=True)

    def prepare(self) -> None:
        self.needs_features()
        patterns = self.asked["of"] = option_values.names_from(self.options.of, "of")
        self.items, self.priced = items_of(self, patterns), list[Priced]()
        if not self.items:
            raise self.refusal("no feature has a rule named cost or price. Name the rules in --of")
        self._out: str | None = None

    def claim_outputs(self) -> None:
        super().claim_outputs()
        if self.options.out is not None:
            self._out = guard.claim(self.options.out, outputs.RULES_FILE)

    def find(self) -> Found:
        self._arena = Arena(self, self.request)
        self._arena.look()
        self.settle(self._work(self.items), _FEWEST_GAMES)
        self.priced = self._priced(self.items, {}, "price")
        tables = {"table": _rows(self.priced), "gains": self._gains(), "confirmed": Rows()}
        findings = self._findings()
        if self.options.out is not None:
            tables["confirmed"], on_the_new = self._confirm()
            findings += on_the_new
        return tables, findings

    def _work(self, items: Sequence[Item]) -> list[Work]:
        times = len(items) * _USUAL_STEPS * _GAMES_AT_A_STEP
        return [Work(self._arena.cells, times, self.cost_of(self.request.bots))]

    def _priced(
        self, items: Sequence[Item], changes: Mapping[str, Any], purpose: str
    ) -> list[Priced]:
        level = intervals.jointly(self.confidence, len(items))
        return [self._one(Offers(self._arena, it, changes, purpose), it, level) for it in items]

    def _one(self, offers: Offers, item: Item, level: float) -> Priced:
        trials: dict[int, Trial | None] = {}

        def gain_at(steps: int) -> Estimate | None:
            trial = trials[steps] = offers.trial_at(steps, self.games, level)
            return trial.gain if trial else None

        gains = break_even.explored(gain_at, offers.lowest)
        return Priced(item, dict(sorted(trials.items())), break_even.zero_of(gains, offers.lowest))

    def gains_before_and_after(self, priced: Priced) -> tuple[Estimate, Estimate] | None:
        """Of taking it at its printed price and at its better one, on fresh seeds."""
        offers = Offers(self._arena, priced.item, {}, "confirm")
        old, new = (
            offers.trial_at(k, self.games, self.confidence) for k in (0, priced.better_step)
        )
        return (old.gain, new.gain) if old and new else None

    @property
    def unit(self) -> str:
        """Of a gain, in words."""
        return Duels(self).unit_of({"measure": self._arena.measure})["unit"]

    def _gains(self) -> Rows:
        measure = self._arena.measure
        unit = {} if measure == WIN_RATE else {"measure": measure, IS_RATE: False}
        return [
            {"item": item.name, "price": item.price_at(steps), **columns("gain", trial.gain)}
            | {"offers": trial.offers, "tried_at": "any" if trial.is_of_any_offer else "wanted"}
            | {CLAIMS: len(self.priced), **unit}
            for item, trials, _ in self.priced
            for steps, trial in trials.items()
            if trial
        ]

    def _findings(self) -> list[Finding]:
        off = [each for each in by_urgency(self.priced) if each.verdict in (TOO_CHEAP, TOO_DEAR)]
        findings = [
            Finding("price", [p.item.name], p.fair_price, p.verdict, {"price": p.item.price})
            for p in off[:_MOST_TOLD]
        ]
        offered = [each for each in self.priced if any(each.trials.values())]
        findings += _by_verdict("more", off[_MOST_TOLD:], (TOO_CHEAP, TOO_DEAR))
        findings += _by_verdict("items", offered, (FAIR, UNSURE), self.more_games)
        never = [each.item.name for each in self.priced if each not in offered]
        return [*findings, Finding("never", never)] if never else findings

    def _confirm(self) -> tuple[Rows, list[Finding]]:
        """One item's price is another's best other move. So a change that is then no gain goes."""
        moving, put_back = [each for each in self.priced if each.better_step], list[str]()
        for number in range(_MOST_CONFIRMATIONS):
            if not moving:
                break
            news = [each.item.at(each.better_step) for each in moving]
            changes = {key: part for item in news for key, part in item.parts.items()}
            self.go_on_with(self._work(news), self.games)
            again = self._priced(news, changes, f"confirm {number}")
            holding = [old for old, new in zip(moving, again, strict=True) if _holds(old, new)]
            if len(holding) == len(moving):
                pairs = zip(moving, news, strict=True)
                moves = [[new.name, old.item.price, new.price] for old, new in pairs]
                findings = [Finding("confirmed", moves)]
                findings += _by_verdict("still", again, (TOO_CHEAP, TOO_DEAR))
                findings += [Finding("put back", put_back)] if put_back else []
                self._write(changes, findings)
                return _rows(again), findings
            put_back += [each.item.name for each in moving if each not in holding]
            moving = holding
        if self._out:
            self.notes.append(f"{self._out} was not written, since no new price was confirmed.")
        return [], [Finding("put back", put_back)] if put_back else []

    def _write(self, changes: Mapping[str, Any], findings: Sequence[Finding]) -> None:
        if self._out:
            heading = f"{self.game.title}, tuned for {self.request.bots_as_typed}."
            remarks = [heading, *(finding.sentence(_VIEW.sentences) for finding in findings)]
            text = patch_of(self.request_with(changes), remarks, self._out)
            guard.write(self._out, outputs.RULES_FILE, text)


def by_urgency(priced: Sequence[Priced]) -> list[Priced]:
    """The most that a player gains or loses at the printed price comes first."""

    def at_stake(each: Priced) -> float:
        now = each.trials[0]
        return max(now.gain.low, -now.gain.high) if now else 0

    return sorted(priced, key=at_stake, reverse=True)


def _holds(old: Priced, new: Priced) -> bool:
    """Whether the old price is still clearly off, and the new one nearer to fair."""
    steps, zero = old.better_step, new.zero
    if zero is None:
        return False
    from_the_old = zero.shifted(steps)
    return from_the_old.sign * steps > 0 and abs(zero.value) <= abs(from_the_old.value)


def _by_verdict(
    kind: str, priced: Sequence[Priced], verdicts: Sequence[str], facts: Mapping[str, Any] = {}
) -> list[Finding]:
    named = {v: [each.item.name for each in priced if each.verdict == v] for v in verdicts}
    return [Finding(kind, names, None, v, facts) for v, names in named.items() if names]


def _rows(priced: Sequence[Priced]) -> Rows:
    return [
        {"item": each.item.name, "price": each.item.price}
        | columns("fair_price", each.fair_price)
        | {"verdict": each.verdict, "rule": ", ".join(each.item.parts), CLAIMS: len(priced)}
        for each in priced
    ]
