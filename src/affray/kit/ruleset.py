"""The contract between a combat system and everything that runs it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import auto
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, get_args, get_type_hints

from affray.kit.choice import Choice
from affray.kit.defaults import always_acts, do_nothing, do_nothing_to, never
from affray.kit.events import COMMON_WORDING
from affray.kit.fight import Fight
from affray.kit.fighter import Fighter
from affray.kit.forms import Form, Sheet
from affray.kit.hand import Hand
from affray.kit.wording import Wording


class Aim(Choice):
    NOBODY = auto()
    FOE = auto()
    ALLY = auto()
    SELF_OR_ALLY = auto()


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


def _none(subject: Any) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Ruleset:
    id: str
    name: str
    credit: str = ""
    rule_book: Path | str = ""
    """Markdown: a file, or the text itself."""
    samples: Path | None = None
    """An encounter file, or a folder of them."""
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
    acts_again: Callable[[Any, Any], bool] = never
    """True if, after an action, the turn has another in it."""
    end_turn: Callable[[Any, Any], None] = do_nothing_to
    arrive: Callable[[Any, Any], None] = do_nothing_to
    """A fighter has just been brought in from reserve."""
    forget: Callable[[Any], None] = do_nothing
    """Clears what can no longer matter, so that the solver has fewer states. Play never calls it."""

    # For the referee, which runs any Python.
    moves: Callable[[Any], Iterable[Move]]
    refusal: Callable[[Any, Any, Any], Choice | None] = _never_refused
    """Why the actor may not take an action. Its target is already known to be in the fight."""
    reserves: Callable[[Any], Iterable[Mapping[str, Any]]] = _none
    """From a sheet to the sheets, as a file would hold them, of those that `Fight.summon` can bring in for it."""
    reward: Callable[[Any], None] = do_nothing
    """Runs once, when the fight is over."""
    wording: Wording
    hand: Hand = field(default_factory=Hand)
    conditions: Callable[[Any], Iterable[str]] = _none
    meters: Callable[[Any], Iterable[Meter]] = _none
    """What can run out, apart from HP."""
    is_hidden: Callable[[Any], bool] = _never_hidden
    """Players do not know of an enemy that has been hidden ever since it came into the fight."""
    lone_tests: Mapping[str, LoneTest] = field(default_factory=dict)

    # For the lab.
    checks: Callable[[Any], Iterable[Finding]] = _none
    """Is given a fight that has not begun."""
    readings: Sequence[Reading] = ()

    def wording_for(self, what: object) -> str | Callable[[Any], str]:
        if (wording := self.wording.get(what, COMMON_WORDING.get(what))) is None:
            raise LookupError(
                f"{getattr(what, '__name__', what)} has no wording: add it to the ruleset's table"
            )
        return wording

    @property
    def sample_files(self) -> list[Path]:
        if self.samples is None or not self.samples.exists():
            return []
        return sorted(self.samples.glob("*.toml")) if self.samples.is_dir() else [self.samples]

    @cached_property
    def own_modules(self) -> set[str]:
        """Where its code is, leaving out any that comes with Affray, which needs no watching."""
        parts = [*vars(self).values(), *vars(self.hand).values(), *getattr(self.tactics, "parts", ())]
        modules = {part.__module__ for part in parts if isinstance(part, FunctionType | type)}
        return {module for module in modules if not module.startswith("affray.")}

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
