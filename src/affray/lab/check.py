"""What is wrong with an encounter, in a designer's words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Unpack

from affray.chances import percent
from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.engine.runner import OddsRunner
from affray.kit import Finding
from affray.kit.levels import Level
from affray.lab import play_checks
from affray.lab.evidence import Evidence
from affray.lab.executor import Executor, Options, execute
from affray.lab.owners import sheet_titles
from affray.lab.ranges import range_of
from affray.lab.summary import Summary, chance_text, left_out_notes
from affray.plugins.tracing import traced
from affray.spelling import listing

STALEMATE_FROM = 0.005
FOREGONE_OVER = 0.99
SLOG_OVER_ROUNDS = 30
LOCKED_OUT_OVER = 0.5
SELDOM_REACHED = 0.1


def check(encounter: Encounter, **options: Unpack[Options]) -> list[Finding]:
    def work(executor: Executor) -> list[Finding]:
        odds = executor.odds(encounter)
        found = range_of(executor.with_habits(), encounter, odds)
        return findings_from(Evidence(executor, encounter, odds, found))

    return execute(work, options, None)


def findings_from(evidence: Evidence) -> list[Finding]:
    checks = ADVENTURE_CHECKS if isinstance(evidence.encounter, Adventure) else CHECKS
    return [finding for each_check in checks for finding in each_check(evidence)]


def length_findings(odds: Odds) -> list[Finding]:
    return [*_stalemate(odds), *_slog(odds)]


def _stalemate(odds: Odds) -> Iterator[Finding]:
    if odds.outcomes["stalemate"] >= STALEMATE_FROM:
        how = "never ends" if odds.method == "exact" else f"is still going after {odds.round_limit:,} rounds"
        yield Finding(
            "stalemate",
            f"In {chance_text(odds, 'stalemate')} of {'runs a fight' if odds.stages else 'fights it'} {how}. "
            "Make sure that each side can always hurt the other, even with its limited uses spent.",
        )
    elif odds.is_practically_endless:
        yield Finding(
            "stalemate",
            f"It practically never ends: {odds.mean_rounds:,.0f} rounds on average. Make sure that damage "
            "outruns healing on at least one side.",
        )


def _foregone(odds: Odds) -> Iterator[Finding]:
    victory, stalemate = odds.outcomes["victory"], odds.outcomes["stalemate"]
    if max(victory, 1 - victory - stalemate) > FOREGONE_OVER and not odds.is_practically_endless:
        fix = "Strengthen" if victory > FOREGONE_OVER else "Weaken"
        yield Finding(
            "foregone",
            f"The result is foregone: victory is {chance_text(odds)}. {fix} the enemies; tuning finds by how much.",
        )


def _slog(odds: Odds) -> Iterator[Finding]:
    lengths: dict[str, float | None] = {} if odds.stages else {"It": odds.mean_rounds}
    for stage in odds.stages or []:
        lengths.setdefault(f"Step {stage.step}", stage.mean_rounds)
    for what, rounds in lengths.items():
        if rounds and rounds > SLOG_OVER_ROUNDS and not odds.is_practically_endless:
            yield Finding(
                "slog",
                f"{what} is a slog: {rounds:,.0f} rounds on average. For about 10, divide everyone's HP "
                f"by {rounds / 10:,.0f}, or multiply their damage by that.",
            )


def _outcome_and_length(evidence: Evidence) -> list[Finding]:
    return [*_stalemate(evidence.odds), *_foregone(evidence.odds), *_slog(evidence.odds)]


def _locked_out(evidence: Evidence) -> Iterator[Finding]:
    fights, sheets = evidence.turn_counts
    how = " by standard tactics" * evidence.played.levels.anyone_is_best
    for counts in sheets:
        if counts.turns >= fights and (share := counts.turns_locked_out / counts.turns) > LOCKED_OUT_OVER:
            yield Finding(
                "locked_out",
                f"{counts.title} can do nothing to a foe in {percent(share, 0)} of its turns, over "
                f"{fights} fights{how}. Give whatever keeps it out fewer uses, or less chance to work.",
            )


def _unused_abilities(evidence: Evidence) -> Iterator[Finding]:
    """What a side at its best leaves unused is a worthless move instead."""
    fights, sheets = evidence.turn_counts
    for counts in sheets:
        if evidence.played.levels.of(counts.side) is Level.BEST or counts.turns == counts.turns_locked_out:
            continue
        for move in counts.unused.values():
            yield Finding(
                "unused_ability",
                f"{counts.title} never used {move} in {fights} fights. Tactics take the first that will do: "
                "list it earlier, or limit the uses of those before it.",
            )


def _rulesets_own(evidence: Evidence) -> list[Finding]:
    """A ruleset's checks tell sheets apart by name, so each is given one of its own."""
    encounter = evidence.encounter
    fight = encounter.new_fight(OddsRunner())
    titled = zip(encounter.heroes + encounter.enemies, sheet_titles(encounter), strict=False)
    sheets = [sheet.model_copy(update={"name": title}) for sheet, title in titled for _ in range(sheet.count)]
    written = (fighter for fighter in fight.fighters if not fighter.is_summoned)
    for fighter, sheet in zip(written, sheets, strict=True):
        fighter.sheet = sheet
    with traced(encounter.ruleset):
        return list(encounter.ruleset.checks(fight))


def _seldom_reached(evidence: Evidence) -> Iterator[Finding]:
    for number, stage in enumerate(evidence.odds.stages or [], 1):
        if stage.reached < SELDOM_REACHED:
            yield Finding(
                "seldom_reached",
                f"Only {percent(stage.reached)} of parties reach fight {number}, {stage.name}. Add a rest before "
                "the fights in which most are lost, or weaken those.",
            )
            return


def _each_step(evidence: Evidence) -> Iterator[Finding]:
    """By itself, against the heroes as they set out. What is wrong in several steps is told once."""
    adventure, steps = evidence.encounter, dict[Finding, list[str]]()
    assert isinstance(adventure, Adventure)
    for step in dict.fromkeys(stage.step for stage in adventure.stages):
        alone = replace(evidence, encounter=adventure.encounter_at(step))
        for finding in (*_locked_out(alone), *_unused_abilities(alone), *_rulesets_own(alone)):
            steps.setdefault(finding, []).append(str(step + 1))
    for (kind, message), numbers in steps.items():
        yield Finding(kind, f"Step{'s' * (len(numbers) > 1)} {listing(numbers, 'and')}: {message}")


ADVENTURE_CHECKS: tuple[Callable[[Evidence], Iterable[Finding]], ...] = (
    _outcome_and_length,
    _seldom_reached,
    _each_step,
    play_checks.tactics_decide,
    play_checks.doomed_heroes,
)
CHECKS: tuple[Callable[[Evidence], Iterable[Finding]], ...] = (
    _outcome_and_length,
    _locked_out,
    _unused_abilities,
    _rulesets_own,
    play_checks.tactics_decide,
    play_checks.one_move_wins,
    play_checks.worthless_moves,
    play_checks.doomed_heroes,
)


def findings_summary(findings: Sequence[Finding], left_out: Iterable[str] = ()) -> Summary:
    title = (
        f"{len(findings)} {'finding' if len(findings) == 1 else 'findings'}"
        if findings
        else "Nothing is wrong"
    )
    messages = [finding.message for finding in findings] or ["It passes every check."]
    return Summary(title, notes=[*messages, *left_out_notes(left_out)])
