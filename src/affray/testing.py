"""The suite that every ruleset must pass. `affray test-rules` runs it, and so can pytest:

from affray.testing import assert_rules_pass

def test_my_rules():
    assert_rules_pass("my_rules.py")
"""

import ast
import json
import os
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from affray.dice.stream import seeded
from affray.encounters.encounter import Encounter
from affray.encounters.files import find_source
from affray.encounters.forms import read_form
from affray.encounters.reading import Outline, read_outline
from affray.encounters.toml_text import read_toml
from affray.engine.job import Job
from affray.engine.odds import Effort, work_out_untried
from affray.errors import AffrayError, BadInput, BadRules, mistakes_in
from affray.kit import Fight, Ruleset, Status
from affray.kit.events import COMMON_WORDING
from affray.kit.turns import by_tactics
from affray.plugins.catalogue import ruleset_named, use_rules
from affray.plugins.tracing import own_files, traced
from affray.referee.choices import legal_options
from affray.referee.snapshot import SetUp, restore, state_of
from affray.referee.steps import new_game
from affray.referee.trial import (
    TrialReferee,
    by_legal_tactics,
    how_to_see_it,
    require_all_state_in_the_fight,
    require_only_the_dice,
    steps_of,
    trial_steps,
)
from affray.referee.view import view_of

SEEDS = range(1, 11)
LONGEST_FIGHT = 1_000


class Result(NamedTuple):
    check: str
    problem: str | None


def fights_end(encounter: Encounter) -> None:
    for seed in SEEDS:
        for referee in steps_of(encounter, seeded(seed), by_tactics, how_to_see_it(seed)):
            if referee.game.round > LONGEST_FIGHT:
                raise BadRules(f"it is still going after {LONGEST_FIGHT:,} rounds. {how_to_see_it(seed)}")


def tactics_are_legal(encounter: Encounter) -> None:
    for _ in trial_steps(encounter, by_legal_tactics):
        pass


def a_state_survives_saving(encounter: Encounter) -> None:
    for referee in trial_steps(encounter, _any_legal_action(), fights=5, any_answer=True):
        game = referee.game
        with traced(encounter.ruleset):
            reopened = restore(SetUp.of(game), json.loads(json.dumps(state_of(game))))
            for before, after in zip(
                (game.fight, *game.fight.fighters), (reopened.fight, *reopened.fight.fighters), strict=True
            ):
                for name in vars(before).keys() - {"runner", "ruleset"}:
                    if _outline(getattr(before, name)) != _outline(getattr(after, name)):
                        raise BadRules(
                            f"{type(before).__name__}.{name} is not what it was, once saved and opened"
                        )


def any_answer_can_be_given(encounter: Encounter) -> None:
    for referee in trial_steps(encounter, by_legal_tactics, any_answer=True):
        with traced(encounter.ruleset):
            view_of(referee.game, encounter.name)


def fighters_can_arrive_later(encounter: Encounter) -> None:
    """Any file may say so of any fighter, so one more of each side is made to."""
    tables = encounter.as_tables()
    for side, round_number in (("heroes", 3), ("enemies", 2)):
        latecomer = {"name": f"One more of the {side}", "count": 1, "arrives_in_round": round_number}
        tables[side] += [sheet | latecomer for sheet in tables[side][:1]]
    encounter = read_outline(encounter.ruleset, read_form(Outline, tables), encounter.name)
    start = [fighter.hp for fighter in new_game(encounter).fight.fighters]
    try:
        for choose in (by_legal_tactics, _any_legal_action()):
            for referee in trial_steps(encounter, choose, fights=5, any_answer=True):
                _require_reserves_untouched(referee, start)
        _require_the_same_fights(encounter)
    except BadRules as error:
        raise BadRules(f"with one more fighter a side, each with arrives_in_round: {error}") from error


def _require_reserves_untouched(referee: TrialReferee, hp_at_the_start: Sequence[int]) -> None:
    for fighter, hp in zip(referee.game.fight.fighters, hp_at_the_start, strict=True):
        is_awaited = (
            fighter.is_summoned or fighter.sheet.arrives_in_round
        ) and fighter not in referee.arrived
        if is_awaited and (fighter.hp < hp or not fighter.is_in_reserve):
            raise BadRules(
                f"a rule hurt or moved {fighter.name} before it had joined: look at in_fight first"
            )


def _require_the_same_fights(encounter: Encounter) -> None:
    for seed in SEEDS:
        *_, referee = steps_of(encounter, seeded(seed), by_tactics, how_to_see_it(seed))
        odds = work_out_untried(encounter, Effort(method="simulate", fights=1, seed=seed), 1, Job())
        without_hp = Status.DEFEATED, Status.IN_RESERVE
        hp = [fighter.hp * (fighter.status not in without_hp) for fighter in referee.game.fight.fighters]
        played = (referee.game.round, hp) if referee.game.fight.is_over else None
        if played != (None if odds.cut_off else (odds.mean_rounds, [one.mean_hp for one in odds.fighters])):
            raise BadRules(f"the simulator's fight is not the referee's. {how_to_see_it(seed)}")


def the_runners_agree(encounter: Encounter) -> None:
    _require_the_same_fights(encounter)
    solved, sampled = (
        work_out_untried(encounter, Effort(method=method, fights=20_000), 1, Job())
        for method in ("auto", "simulate")
    )
    for outcome, chance in solved.outcomes.items():
        if abs(chance - sampled.outcomes[outcome]) > 2.5 * sampled.margin:
            raise BadRules(
                f"{outcome} is {chance:.1%} solved and {sampled.outcomes[outcome]:.1%} simulated. "
                "Does `forget` clear something that still matters?"
            )


def every_event_has_wording(encounter: Encounter) -> None:
    ruleset = encounter.ruleset
    worded = {getattr(event, "__name__", "") for event in (*ruleset.wording, *COMMON_WORDING)}
    for file in own_files(ruleset):
        for node in ast.walk(ast.parse(Path(file).read_bytes())) if Path(file).is_file() else ():
            match node:
                case ast.Call(func=ast.Attribute(attr="tell"), args=[ast.Call(func=ast.Name(id=event))]):
                    if event[0].isupper() and event not in worded:
                        raise BadRules(f"{file}, line {node.lineno}: {event} has no wording")
    for referee in trial_steps(encounter, _any_legal_action()):
        with traced(ruleset):
            view_of(referee.game, encounter.name)


def no_chance_comes_from_outside_the_dice(encounter: Encounter) -> None:
    require_only_the_dice(encounter)
    require_all_state_in_the_fight(encounter)


CHECKS = (
    fights_end,
    tactics_are_legal,
    any_answer_can_be_given,
    fighters_can_arrive_later,
    a_state_survives_saving,
    the_runners_agree,
    every_event_has_wording,
    no_chance_comes_from_outside_the_dice,
)


def check_rules(
    rules: Ruleset | str | os.PathLike[str], encounters: Sequence[str | os.PathLike[str]] = ()
) -> Iterator[Result]:
    """`rules` is a ruleset, its id, or its file. It is tried on its samples, and on `encounters`."""
    if not isinstance(rules, Ruleset):
        rules = use_rules(rules) if str(rules).endswith(".py") else ruleset_named(str(rules))
    loaded = [_read(rules, where) for where in [*rules.sample_files, *encounters]]
    if not loaded:
        raise BadInput(f"{rules.name} has no samples: name an encounter file to try it on")
    for check in CHECKS:
        yield Result(
            check.__name__.replace("_", " "),
            next(filter(None, (_problem(check, each) for each in loaded)), None),
        )


def assert_rules_pass(
    rules: Ruleset | str | os.PathLike[str], encounters: Sequence[str | os.PathLike[str]] = ()
) -> None:
    if problems := [f"{check}: {problem}" for check, problem in check_rules(rules, encounters) if problem]:
        raise AssertionError("\n".join(problems))


def _read(ruleset: Ruleset, where: str | os.PathLike[str]) -> Encounter:
    with mistakes_in(where):
        title, text = find_source(where)
        return read_outline(ruleset, read_form(Outline, read_toml(text)), title)


def _problem(check: Callable[[Encounter], None], encounter: Encounter) -> str | None:
    try:
        check(encounter)
    except AffrayError as error:
        return f"in {encounter.name}: {error}"
    return None


def _any_legal_action() -> Callable[[Fight[Any]], Any]:
    chooser = random.Random(0)

    def choose(fight: Fight[Any]) -> Any:
        if not (options := legal_options(fight)):
            raise BadRules(f"{fight.actor.name} has no legal action: give it a way to wait")
        return chooser.choice(options).action

    return choose


def _outline(value: Any) -> object:
    """To compare a value with its copy: types count, and a fighter is its name."""
    if isinstance(value, list | tuple):
        return type(value), list(map(_outline, value))
    if isinstance(value, dict):
        return [_outline(item) for item in value.items()]
    if hasattr(value, "__dataclass_fields__"):
        return value.name if hasattr(value, "sheet") else _outline(vars(value))
    return type(value), value
