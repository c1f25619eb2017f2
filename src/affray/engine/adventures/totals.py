"""Adding up how runs went. The sums are whole numbers, so they do not depend on who played which run."""

from collections.abc import Sequence

import numpy as np

from affray.encounters.adventure import Adventure
from affray.engine.adventures.parties import Parties, bits_in
from affray.engine.adventures.passage import HEROES, HP, ROUNDS, SUMS
from affray.engine.compiler.raising import numbers_on
from affray.engine.effort import Effort
from affray.engine.native import Flags, Words
from affray.engine.results import Z_95, FighterOdds, Odds, StageOdds, margin_of
from affray.kit import Outcome, Side
from affray.kit.carrying import RESTED, hp_left

OUTCOMES = max(Outcome) + 1


class Totals:
    def __init__(self, adventure: Adventure) -> None:
        self.adventure, self.names = adventure, numbers_on(adventure.ruleset.sheet)
        stages, heroes = len(adventure.stages), len(adventure.adventurers)
        self.outcomes, self.sums = np.zeros((stages, OUTCOMES), np.int64), np.zeros((stages, SUMS), np.int64)
        self.standing, self.fled, self.hp = np.zeros((3, heroes), np.int64)
        self.growth = np.zeros((heroes, len(self.names)), np.int64)
        self.nobody_falls = self.gold = self.rounds = self.squared_rounds = 0

    def add_stage(self, stage: int, outcomes: Flags) -> None:
        self.outcomes[stage] += np.bincount(outcomes, minlength=OUTCOMES)

    def add_endings(self, parties: Parties, count: int) -> None:
        rounds = parties.rounds[:count][parties.outcome[:count] != Outcome.STALEMATE.value]
        self.rounds += int(rounds.sum())
        self.squared_rounds += int(rounds @ rounds)
        self.gold += int(parties.gold[:count].sum())
        self.nobody_falls += count - int(np.count_nonzero(parties.anyone_fell[:count]))
        for hero in range(len(self.hp)):
            for _, runs in parties.alike(np.arange(count), [hero]):
                self._add_hero(parties, hero, hero * parties.room + runs)

    def _add_hero(self, parties: Parties, hero: int, at: Words) -> None:
        """In runs where it is alike but for its wounds, and for numbers from which nothing is derived."""
        adventure, raised = self.adventure, parties.raised[at]
        _, sheet, health = parties.adventurer(at[0], parties.bound)
        numbers = {name: getattr(sheet, name) for name in self.names}
        for bit in bits_in(int(np.bitwise_or.reduce(raised))):
            own = parties.numbers[parties.number_at(at, bit)]
            numbers[self.names[bit]] = np.where(raised & 1 << bit, own, numbers[self.names[bit]])
        for bit, name in enumerate(self.names):
            growth = numbers[name] - getattr(adventure.adventurers[hero].sheet, name)
            self.growth[hero, bit] += growth.sum() if isinstance(growth, np.ndarray) else growth * len(at)
        if not health.defeated:
            fled = np.count_nonzero(parties.fled[at])
            self.fled[hero] += fled
            self.standing[hero] += len(at) - fled
            left, runs = np.unique(numbers["hp"] - parties.wounds[at], return_counts=True)
            self.hp[hero] += runs @ [hp_left(RESTED, hp) for hp in left.tolist()]

    @classmethod
    def sum_of(cls, parts: Sequence["Totals"]) -> "Totals":
        whole = cls(parts[0].adventure)
        for name in vars(whole).keys() - {"adventure", "names"}:
            setattr(whole, name, sum(getattr(part, name) for part in parts))
        return whole

    def odds(self, effort: Effort) -> Odds:
        runs, endings = int(self.outcomes[0].sum()), self.outcomes.sum(axis=0)
        endings[Outcome.VICTORY] = self.outcomes[-1, Outcome.VICTORY]
        outcomes, ended = _chances(endings), runs - int(endings[Outcome.STALEMATE])
        scatter = ended * self.squared_rounds - self.rounds**2
        return Odds(
            method="simulate",
            outcomes=outcomes,
            nobody_falls=self.nobody_falls / runs,
            margin=max(margin_of(chance, runs) for chance in outcomes.values()),
            mean_rounds=self.rounds / ended if ended else None,
            mean_rounds_margin=Z_95 * (scatter / (ended - 1)) ** 0.5 / ended if ended > 1 else None,
            fighters=[self._hero_odds(hero, runs) for hero in range(len(self.hp))],
            fights=runs,
            seed=effort.seed,
            round_limit=effort.round_limit,
            cut_off=runs - ended,
            levels=self.adventure.levels.as_json(),
            stages=[self._stage_odds(number, runs) for number in range(len(self.outcomes))],
            mean_gold=self.gold / runs,
        )

    def _hero_odds(self, hero: int, runs: int) -> FighterOdds:
        name, sheet, _ = self.adventure.adventurers[hero]
        standing, fled, hp = (int(sums[hero]) / runs for sums in (self.standing, self.fled, self.hp))
        keys = {name: key for key, name in sheet.field_names().items()}
        grown = zip(self.names, self.growth[hero].tolist(), strict=True)
        growth = {keys[number]: total / runs for number, total in grown if total}
        return FighterOdds(name, Side.HEROES.key, standing, fled, hp, sheet.hp, growth=growth)

    def _stage_odds(self, number: int, runs: int) -> StageOdds:
        stage, counts = self.adventure.stages[number], self.outcomes[number]
        reached, won = int(counts.sum()), int(counts[Outcome.VICTORY])

        def mean(total: int) -> float | None:
            return int(total) / reached if reached else None

        return StageOdds(
            name=stage.title,
            step=stage.step + 1,
            follows_rest=stage.follows_rest,
            reached=reached / runs,
            won=won / runs,
            won_if_reached=mean(won),
            outcomes=_chances(counts) if reached else None,
            mean_rounds=mean(self.sums[number, ROUNDS]),
            mean_heroes=mean(self.sums[number, HEROES]),
            mean_hp=mean(self.sums[number, HP]),
        )


def _chances(counts: Words) -> dict[str, float]:
    return {outcome.key: int(counts[outcome]) / int(counts.sum()) for outcome in Outcome}
