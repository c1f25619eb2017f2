"""What is wrong with an encounter, in a designer's words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Unpack

from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.engine.runner import LabRunner
from affray.kit import Aim, Fight, Finding, Phase
from affray.kit.turns import by_nobody, by_tactics, play_step
from affray.lab.executor import Executor, Options, execute
from affray.lab.summary import Summary, chance_text
from affray.plugins.tracing import traced
from affray.referee.choices import legal_options

STALEMATE_FROM = 0.005
FOREGONE_OVER = 0.99
SLOG_OVER_ROUNDS = 30
LOCKED_OUT_OVER = 0.5
FIGHTS_WATCHED = 400
TURNS_WATCHED = 30_000
ROUNDS_WATCHED = 200


def check(encounter: Encounter, **options: Unpack[Options]) -> list[Finding]:
    def work(executor: Executor) -> list[Finding]:
        return findings_at(executor, encounter, executor.all_odds([encounter], "Working out the odds")[0])

    return execute(work, options, None)


def findings_at(executor: Executor, encounter: Encounter, odds: Odds) -> list[Finding]:
    encounter = encounter.played_by(executor.tactics)
    with traced(encounter.ruleset):
        own = encounter.ruleset.checks(encounter.new_fight(LabRunner()))
        return [*_from_the_odds(odds), *_Watched(executor, encounter).findings(), *own]


def _from_the_odds(odds: Odds) -> Iterator[Finding]:
    victory, stalemate = odds.outcomes["victory"], odds.outcomes["stalemate"]
    if stalemate >= STALEMATE_FROM:
        how = "never ends" if odds.method == "exact" else f"is still going after {odds.round_limit:,} rounds"
        yield Finding(
            "stalemate",
            f"In {chance_text(odds, 'stalemate')} of fights it {how}. "
            "Make sure that each side can always hurt the other, even with its limited uses spent.",
        )
    elif odds.is_practically_endless:
        yield Finding(
            "stalemate",
            f"It practically never ends: {odds.mean_rounds:,.0f} rounds on average. Make sure that damage "
            "outruns healing on at least one side.",
        )
        return
    if max(victory, 1 - victory - stalemate) > FOREGONE_OVER:
        fix = "Strengthen" if victory > FOREGONE_OVER else "Weaken"
        yield Finding(
            "foregone",
            f"The result is foregone: victory is {chance_text(odds)}. {fix} the enemies; tuning finds by how much.",
        )
    if odds.mean_rounds and odds.mean_rounds > SLOG_OVER_ROUNDS:
        yield Finding(
            "slog",
            f"It is a slog: {odds.mean_rounds:,.0f} rounds on average. For about 10, divide everyone's HP "
            f"by {odds.mean_rounds / 10:,.0f}, or multiply their damage by that.",
        )


class _Watched:
    """Some fights in plain Python, to see what each kind of fighter gets to do."""

    def __init__(self, executor: Executor, encounter: Encounter) -> None:
        self.turns: Counter[str] = Counter()
        self.locked: Counter[str] = Counter()
        self.unused: dict[str, dict[Any, str]] = {}
        self.fights, runner = 0, LabRunner()
        while self.fights < FIGHTS_WATCHED and self.turns.total() < TURNS_WATCHED:
            executor.job.report("Watching fights", self.fights, FIGHTS_WATCHED)
            runner.start(executor.effort.seed % 2**63, self.fights)
            self.watch(encounter.new_fight(runner))
            self.fights += 1

    def watch(self, fight: Fight[Any]) -> None:
        ruleset = fight.ruleset
        for fighter in fight.fighters:
            if fighter.sheet.name not in self.unused:
                own = (move for move in ruleset.moves(fighter) if move.is_from_sheet)
                self.unused[fighter.sheet.name] = {move.action: move.name for move in own}
        for _ in range(min(TURNS_WATCHED, ROUNDS_WATCHED * len(fight.fighters))):
            if fight.is_over:
                return
            if fight.phase in (Phase.OPENING, Phase.CHOOSING):
                play_step(fight, by_tactics)
            elif (actor := play_step(fight, by_nobody)).in_fight and not fight.is_over:
                kind, action = actor.sheet.name, _action_if_any(fight)
                self.turns[kind] += 1
                self.locked[kind] += action is None or not _can_attack(fight, action)
                if action is not None:
                    self.unused[kind].pop(action._replace(target=None), None)
                    play_step(fight, lambda _: action)  # noqa: B023

    def findings(self) -> Iterator[Finding]:
        for name, turns in self.turns.items():
            if self.locked[name] > LOCKED_OUT_OVER * turns and turns >= self.fights:
                yield Finding(
                    "locked_out",
                    f"{name} can do nothing to a foe in {percent(self.locked[name] / turns, 0)} of its turns, over "
                    f"{self.fights} fights. Give whatever keeps it out fewer uses, or less chance to work.",
                )
        for name, moves in self.unused.items():
            for move in moves.values() if self.turns[name] > self.locked[name] else ():
                yield Finding(
                    "unused_ability",
                    f"{name} never used {move} in {self.fights} fights. Tactics take the first that will do: "
                    "list it earlier, or limit the uses of those before it.",
                )


def _action_if_any(fight: Fight[Any]) -> Any:
    return fight.ruleset.tactics(fight, fight.actor) if fight.phase is Phase.CHOOSING else None


def _can_attack(fight: Fight[Any], action: Any) -> bool:
    if action.target is not None and action.target.side is not fight.actor.side:
        return True
    return any(option.move.aim is Aim.FOE for option in legal_options(fight))


def findings_summary(findings: Sequence[Finding]) -> Summary:
    title = (
        f"{len(findings)} {'finding' if len(findings) == 1 else 'findings'}"
        if findings
        else "Nothing is wrong"
    )
    return Summary(title, notes=[finding.message for finding in findings] or ["It passes every check."])
