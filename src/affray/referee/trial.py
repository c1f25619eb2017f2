"""New rules play some fights in plain Python first, where a mistake can be pinned to its line."""

import dataclasses
import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any
from weakref import WeakSet

from platformdirs import user_cache_path

from affray import limits
from affray.dice.stream import Stream, seeded
from affray.encounters.encounter import Encounter
from affray.errors import BadRules
from affray.kit import Choice, Fight, Fighter, Phase, Ruleset
from affray.kit.events import Arrived
from affray.kit.turns import by_nobody, play_step
from affray.plugins.tracing import own_files, traced
from affray.referee import steps
from affray.referee.choices import legal_options
from affray.referee.copying import Snapshot
from affray.referee.runner import DiceSource, Referee
from affray.referee.snapshot import state_of
from affray.referee.view import card_of

FIGHTS, STEPS = 30, 4_000
STEPS_TO_REPEAT = 400
USUAL_FIGHTERS = 8
"""A step is checked for every fighter, so among more than these it counts for more."""

_passed: WeakSet[Ruleset] = WeakSet()


class TrialReferee(Referee):
    """Takes the usual answer to each decision or, with a `chooser`, any."""

    chooser: random.Random | None = None
    has_asked = False
    arrived: tuple[Fighter, ...] = ()

    def hear(self, event: Any) -> None:
        if isinstance(event, Arrived):
            self.arrived += (event.fighter,)
        super().hear(event)

    def decide(self, who: Fighter, why: Choice | str, answers: Sequence[Any], usual: int) -> int:
        self.has_asked = True
        if who.is_in_reserve:
            raise BadRules(f"{who.name} is asked about {why}, and has not joined the fight")
        if not all(isinstance(answer, int | str | Fighter) for answer in answers):
            raise BadRules(f"each answer about {why} should be a word, a Choice, a number or a fighter")
        if len(set(map(str, answers))) < len(answers):
            raise BadRules(f"two of the answers about {why} are the same: {', '.join(map(str, answers))}")
        return super().decide(
            who, why, answers, self.chooser.randrange(len(answers)) if self.chooser else usual
        )


def is_untried(encounter: Encounter) -> bool:
    if not encounter.ruleset.own_modules or encounter.ruleset in _passed:
        return False
    receipt = _receipt(encounter.first_fight())
    return not (receipt and receipt.exists())


def try_out(encounter: Encounter) -> None:
    """Once for each version of a designer's rules and each encounter."""
    ruleset = encounter.ruleset
    if is_untried(encounter):
        encounter, asks = encounter.first_fight(), False
        receipt = _receipt(encounter)
        require_only_the_dice(encounter)
        require_all_state_in_the_fight(encounter)
        for referee in trial_steps(encounter, by_legal_tactics):
            card_of(ruleset, referee.game.fight.actor)
            asks |= referee.has_asked
        for _ in trial_steps(encounter, by_legal_tactics, any_answer=True) if asks else ():
            pass
        with suppress(OSError):
            if receipt:
                receipt.parent.mkdir(parents=True, exist_ok=True)
                receipt.touch()
    _passed.add(ruleset)


def how_to_see_it(seed: int) -> str:
    return f"It happened with seed {seed}. To see that fight, run the same file and rules with: play --auto --seed {seed}"


def trial_steps(
    encounter: Encounter, choose: Callable[[Fight[Any]], Any], fights: int = FIGHTS, any_answer: bool = False
) -> Iterator[TrialReferee]:
    """The referee after each step of some fights, or of as many as a few thousand steps allow."""
    steps_left: float = STEPS
    for seed in range(1, fights + 1):
        note = "It happened after an answer other than the default." if any_answer else how_to_see_it(seed)
        for referee in steps_of(encounter, seeded(seed), choose, note, any_answer):
            yield referee
            steps_left -= max(1, len(referee.game.fight.fighters) / USUAL_FIGHTERS)
            if steps_left <= 0:
                return


def steps_of(
    encounter: Encounter,
    stream: Stream,
    choose: Callable[[Fight[Any]], Any],
    note: str,
    any_answer: bool = False,
) -> Iterator[TrialReferee]:
    with traced(encounter.ruleset, note):
        referee = TrialReferee(steps.new_game(encounter), DiceSource(stream))
        referee.chooser = random.Random(stream.position) if any_answer else None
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
        raise BadRules(
            f"{code.co_name}, from line {code.co_firstlineno}, chose what {fight.actor.name} may not do: "
            + _in_words(fight, action)
        )
    return action


def _in_words(fight: Fight[Any], action: Any) -> str:
    if not hasattr(action, "target"):
        return str(action)
    names = [
        move.name for move in fight.ruleset.moves(fight.actor) if move.action == action._replace(target=None)
    ]
    return ", ".join(
        str(getattr(part, "name", part)) for part in ([*names, action.target] if names else action)
    )


def require_only_the_dice(encounter: Encounter) -> None:
    """The same dice must give the same fights. The solver would otherwise give wrong odds."""

    def record() -> tuple[list[object], set[int]]:
        """The state after each step, and the steps during which `random` was drawn on."""
        states: list[object] = []
        drawn, before = set(), random.getstate()
        for referee in trial_steps(encounter, by_legal_tactics, fights=3):
            if (now := random.getstate()) != before:
                drawn.add(len(states))
            before = now
            states.append(state_of(referee.game))
        return states, drawn

    (first, drawn), (second, drawn_again) = record(), record()
    drawn &= drawn_again
    for _ in range(3):  # Other threads draw on it too, as a cluster's do, but not at the same step each time.
        drawn = drawn and drawn & record()[1]
    if first != second or drawn:
        raise BadRules(
            f"{', '.join(sorted(own_files(encounter.ruleset)))}: the same dice gave two different fights. Take all "
            "chance from fight.roll and its like, and keep all state in the fight and its fighters"
        )


def require_all_state_in_the_fight(encounter: Encounter) -> None:
    """A step must go the same way whatever was run before it, as the solver and undo assume."""
    played = [
        (referee, Snapshot(referee.game), referee.stream.position)
        for referee in islice(trial_steps(encounter, by_legal_tactics), STEPS_TO_REPEAT)
    ]
    for (referee, before, position), (same_referee, after, _) in reversed([*pairwise(played)]):
        if referee is same_referee:
            before.restore()
            fight = TrialReferee(referee.game, DiceSource(Stream(position))).game.fight
            with traced(encounter.ruleset):
                play_step(fight, by_legal_tactics if fight.phase is Phase.CHOOSING else by_nobody)
            if Snapshot(referee.game).key() != after.key():
                raise BadRules(
                    f"{', '.join(sorted(own_files(encounter.ruleset)))}: a step went another way when it was run "
                    "again, so the rules remember something outside the fight, such as in a global variable. "
                    "Keep it in a field of your Fighter or Fight"
                )


def _require_sound(fight: Fight[Any]) -> None:
    for owner in (fight, *fight.fighters):
        declared, whole_numbers = _fields_of(owner.__class__)  # type: ignore[arg-type]
        if undeclared := vars(owner).keys() - declared:
            raise BadRules(
                f"{type(owner).__name__} is given {', '.join(undeclared)}, which is not one of its fields: "
                "declare it with a type and a default, such as `luck: int = 0`"
            )
        for name in whole_numbers:
            if isinstance(value := getattr(owner, name), float):
                raise BadRules(
                    f"{type(owner).__name__}.{name} should be a whole number, and came to {value}: "
                    "divide with // and not /, or use int()"
                )


@cache
def _fields_of(cls: type) -> tuple[set[str], list[str]]:
    """All their names, and those of the whole numbers."""
    fields = dataclasses.fields(cls)
    return {field.name for field in fields}, [field.name for field in fields if field.type in (int, "int")]


def _receipt(encounter: Encounter) -> Path | None:
    """None if the code is not all in files, or has tactics from a program, whose variables may differ."""
    ruleset = encounter.ruleset
    with suppress(OSError):
        if not hasattr(ruleset.tactics, "parts"):
            code = [Path(file).read_bytes() for file in sorted(own_files(ruleset))]
            digest = hashlib.sha256(repr((code, encounter.as_tables())).encode()).hexdigest()[:24]
            return user_cache_path("affray", appauthor=False) / "tried" / digest
    return None
