"""The contract between a combat system and everything that runs it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

from affray.kit.choice import Choice
from affray.kit.defaults import always_acts, do_nothing, do_nothing_to
from affray.kit.fight import Fight, Fighter
from affray.kit.forms import Form, Sheet
from affray.kit.hand import Hand
from affray.kit.wording import Wording


class Aim(Choice):
    NOBODY = auto()
    FOE = auto()
    ALLY = auto()


class Move(NamedTuple):
    """Something that a fighter can be told to do."""

    name: str
    help: str
    action: Any
    """The ruleset's own named tuple. If the move has an aim, its field `target` is filled in."""
    aim: Aim = Aim.NOBODY
    is_from_sheet: bool = False
    """Someone wrote it for this fighter, so the lab says if it is never used."""


class Finding(NamedTuple):
    """Something wrong with an encounter."""

    kind: str
    message: str
    """With the figures, and what to do about it."""


class Reading(NamedTuple):
    """Another way in which one of the rule book's rulings could have gone."""

    question: str
    house_rules: Mapping[str, Any]


class Meter(NamedTuple):
    name: str
    left: int
    full: int


@dataclass(frozen=True, kw_only=True)
class LoneTest:
    """A roll that is also wanted outside a fight. It is made in a small fight staged for it."""

    help: str
    form: type[Form]
    stage: Callable[[Any], Mapping[str, Any]]
    """From the filled-in form to the `heroes`, `enemies` and `scene` of an encounter file."""
    roll: Callable[[Any], bool]
    success: str
    """What it means when `roll` is true, to follow "chance that"."""


def _never_refused(fight: Any, actor: Any, action: Any) -> None:
    return None


def _never_hidden(fighter: Any) -> bool:
    return False


def _none_to_show(subject: Any) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Ruleset:
    id: str
    name: str
    credit: str
    rule_book: Path
    """Markdown."""
    samples: Path
    """A folder of encounter files."""
    fight: type[Fight[Any]]
    """Its annotations name the ruleset's fighter, house rules and scene, and the fighter's its sheet."""
    action: type[tuple[Any, ...]]
    """The named tuple that `moves` and `tactics` give, and that `act` takes."""

    # Rule code, which is compiled for odds. Each takes the fight first.
    initiative: Callable[[Any, Any], int]
    """Highest goes first, and listed order breaks ties. It is asked often: it must not roll."""
    act: Callable[[Any, Any, Any], None]
    tactics: Callable[[Any, Any], Any]
    """The action of a fighter for whom nobody chooses."""
    begin_fight: Callable[[Any], None] = do_nothing
    begin_round: Callable[[Any], None] = do_nothing
    """Runs once the round's order is fixed."""
    begin_turn: Callable[[Any, Any], bool] = always_acts
    """False if the fighter loses its action."""
    end_turn: Callable[[Any, Any], None] = do_nothing_to
    forget: Callable[[Any], None] = do_nothing
    """Clears what can no longer matter, so that the solver has fewer states. Play never calls it."""

    # For the referee, which runs any Python.
    moves: Callable[[Any], Iterable[Move]]
    refusal: Callable[[Any, Any, Any], Choice | None] = _never_refused
    """Why the actor may not take an action. Its target is already known to be in the fight."""
    reward: Callable[[Any], None] = do_nothing
    """Runs once, when the fight is over."""
    wording: Wording
    hand: Hand
    conditions: Callable[[Any], Iterable[str]] = _none_to_show
    meters: Callable[[Any], Iterable[Meter]] = _none_to_show
    """What can run out, apart from HP."""
    is_hidden: Callable[[Any], bool] = _never_hidden
    """Players do not know of an enemy that has been hidden ever since it came into the fight."""
    lone_tests: Mapping[str, LoneTest] = field(default_factory=dict)

    # For the lab.
    checks: Callable[[Any], Iterable[Finding]] = _none_to_show
    """Is given a fight that has not begun."""
    readings: Sequence[Reading] = ()

    @cached_property
    def fighter(self) -> type[Fighter]:
        [base] = self.fight.__orig_bases__  # type: ignore[attr-defined]
        fighter: type[Fighter] = get_args(base)[0]
        return fighter

    @cached_property
    def sheet(self) -> type[Sheet]:
        sheet: type[Sheet] = annotations_of(self.fighter)["sheet"]
        return sheet

    @cached_property
    def house_rules(self) -> type[Form]:
        house_rules: type[Form] = annotations_of(self.fight)["rules"]
        return house_rules

    @cached_property
    def scene(self) -> type[Form]:
        scene: type[Form] = annotations_of(self.fight)["scene"]
        return scene


def annotations_of(cls: type) -> dict[str, Any]:
    return get_type_hints(cls, localns={"Ruleset": Ruleset})
