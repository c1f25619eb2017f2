"""New rules play some fights in plain Python first, where a mistake can be pinned to its line."""

import dataclasses
import hashlib
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

from platformdirs import user_cache_path

from affray import limits
from affray.dice.stream import Stream, seeded
from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.errors import BadRules
from affray.kit import Fight, Phase, Ruleset
from affray.kit.turns import by_nobody, play_step
from affray.plugins.tracing import own_files, traced
from affray.referee import steps
from affray.referee.choices import legal_options
from affray.referee.runner import DiceSource, Referee
from affray.referee.snapshot import state_of
from affray.referee.view import card_of

FIGHTS, STEPS = 30, 4_000

_passed: WeakSet[Ruleset] = WeakSet()


def try_out(encounter: Encounter) -> None:
    """Once for each version of a designer's rules and each encounter."""
    ruleset = encounter.ruleset
    if not ruleset.own_modules or ruleset in _passed:
        return
    if isinstance(encounter, Adventure):
        encounter = encounter.encounter_at(encounter.stages[0].step)
    receipt = _receipt(encounter)
    if not (receipt and receipt.exists()):
        require_only_the_dice(encounter)
        for referee in trial_steps(encounter, by_legal_tactics):
            card_of(ruleset, referee.game.fight.actor)
        with suppress(OSError):
            if receipt:
                receipt.parent.mkdir(parents=True, exist_ok=True)
                receipt.touch()
    _passed.add(ruleset)


def how_to_see_it(seed: int) -> str:
    return f"It happened with seed {seed}. To see that fight, run the same file and rules with: play --auto --seed {seed}"


def trial_steps(
    encounter: Encounter, choose: Callable[[Fight[Any]], Any], fights: int = FIGHTS
) -> Iterator[Referee]:
    """The referee after each step of some fights, or of as many as a few thousand steps allow."""
    steps_left = STEPS
    for seed in range(1, fights + 1):
        for referee in steps_of(encounter, seeded(seed), choose, how_to_see_it(seed)):
            yield referee
            if (steps_left := steps_left - 1) == 0:
                return


def steps_of(
    encounter: Encounter, stream: Stream, choose: Callable[[Fight[Any]], Any], note: str
) -> Iterator[Referee]:
    with traced(encounter.ruleset, note):
        referee = Referee(steps.new_game(encounter), DiceSource(stream))
        for condition in encounter.ruleset.hand.conditions.values():
            condition.has(referee.game.fight.actor)
    fight, actions = referee.game.fight, 0
    while not fight.is_over and referee.game.round <= limits.ROUNDS:
        with traced(encounter.ruleset, note):
            actions = actions + 1 if fight.phase is Phase.CHOOSING else 0
            if actions > limits.ACTIONS_IN_A_TURN:
                raise BadRules(f"{fight.actor.name}'s turn never ends: acts_again is always true")
            play_step(fight, choose if actions else by_nobody)
            _require_sound(fight)
        yield referee


def by_legal_tactics(fight: Fight[Any]) -> Any:
    action = fight.ruleset.tactics(fight, fight.actor)
    if action not in [option.action for option in legal_options(fight)]:
        code = getattr(fight.ruleset.tactics, "parts", [fight.ruleset.tactics] * 2)[
            not fight.actor.is_hero
        ].__code__
        chosen = (
            ", ".join(str(getattr(part, "name", part)) for part in action)
            if isinstance(action, tuple)
            else action
        )
        raise BadRules(
            f"{code.co_name}, from line {code.co_firstlineno}, chose what {fight.actor.name} may not do: {chosen}"
        )
    return action


def require_only_the_dice(encounter: Encounter) -> None:
    """The same dice must give the same fights. The solver would otherwise give wrong odds."""

    def record() -> list[object]:
        return [state_of(referee.game) for referee in trial_steps(encounter, by_legal_tactics, fights=3)]

    before = random.getstate()
    if record() != record() or random.getstate() != before:
        raise BadRules(
            f"{', '.join(sorted(own_files(encounter.ruleset)))}: the same dice gave two different fights. Take all "
            "chance from fight.roll and its like, and keep all state in the fight and its fighters"
        )


def _require_sound(fight: Fight[Any]) -> None:
    for owner in (fight, *fight.fighters):
        if undeclared := vars(owner).keys() - {field.name for field in dataclasses.fields(owner)}:
            raise BadRules(
                f"{type(owner).__name__} is given {', '.join(undeclared)}, which is not one of its fields: "
                "declare it with a type and a default, such as `luck: int = 0`"
            )
        for field in dataclasses.fields(owner):
            if field.type in (int, "int") and isinstance(value := getattr(owner, field.name), float):
                raise BadRules(
                    f"{type(owner).__name__}.{field.name} should be a whole number, and came to {value}: "
                    "divide with // and not /, or use int()"
                )


def _receipt(encounter: Encounter) -> Path | None:
    """None if the code is not all in files, or has tactics from a program, whose variables may differ."""
    ruleset = encounter.ruleset
    with suppress(OSError):
        if not hasattr(ruleset.tactics, "parts"):
            code = [Path(file).read_bytes() for file in sorted(own_files(ruleset))]
            digest = hashlib.sha256(repr((code, encounter.as_tables())).encode()).hexdigest()[:24]
            return user_cache_path("affray", appauthor=False) / "tried" / digest
    return None
