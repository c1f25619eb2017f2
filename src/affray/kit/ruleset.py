"""The contract between a combat system and everything that runs it."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, get_type_hints

from affray.kit import state
from affray.kit.actions import Action, hooks_for
from affray.kit.choice import Choice
from affray.kit.defaults import always_acts, do_nothing, do_nothing_to, in_listed_order, never
from affray.kit.events import COMMON_WORDING
from affray.kit.fight import Fight
from affray.kit.fighter import Fighter
from affray.kit.forms import Form, Sheet
from affray.kit.hand import Hand
from affray.kit.moves import Move
from affray.kit.state import Meter
from affray.kit.wording import Wording
from affray.spelling import fold_key, listing

FROM_ACTIONS: Any = None
"""The default of each field that `actions` can stand for."""


class Finding(NamedTuple):
    """Something wrong with an encounter."""

    kind: str
    message: str
    """With the figures, and what to do about it."""


class Reading(NamedTuple):
    """Another way in which one of the rule book's rulings could have gone."""

    question: str
    house_rules: Mapping[str, Any]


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
    """What is left out is filled in, so every field can be read."""

    id: str = ""
    """By default, the name of its file."""
    name: str = ""
    credit: str = ""
    rule_book: Path | str = ""
    """Markdown: a file, or the text itself. By default, its file's docstring."""
    samples: Path | None = None
    """An encounter file, or a folder of them. By default, the .toml file with its own file's name."""
    sheet: type[Sheet] = Sheet
    house_rules: type[Form] = Form
    scene: type[Form] = Form
    fighter: type[Fighter] = Fighter
    fight: type[Fight[Any]] = Fight
    """Its annotations can name the fighter, house rules and scene, and the fighter's the sheet."""
    action: type[tuple[Any, ...]] = FROM_ACTIONS
    """The named tuple that `moves` and `tactics` give, and that `act` takes."""

    # Rule code, which is compiled for odds. Each takes the fight first.
    actions: Sequence[Callable[..., None]] = ()
    """In place of `action`, `moves` and `act`. Tactics take the first of them that is allowed and wanted."""
    initiative: Callable[[Any, Any], int] = in_listed_order
    """Highest goes first, and listed order breaks ties. It is asked often: it must not roll."""
    act: Callable[[Any, Any, Any], None] = FROM_ACTIONS
    tactics: Callable[[Any, Any], Any] = FROM_ACTIONS
    """The action of a fighter for whom nobody chooses."""
    arrive: Callable[[Any, Any], None] = do_nothing_to
    """For each fighter as it comes in: before `begin_fight`, from reserve, or by the GM's hand."""
    begin_fight: Callable[[Any], None] = do_nothing
    begin_round: Callable[[Any], None] = do_nothing
    """Runs once the round's order is fixed."""
    begin_turn: Callable[[Any, Any], bool] = always_acts
    """False if the fighter loses its action."""
    acts_again: Callable[[Any, Any], bool] = never
    """True if, after an action, the turn has another in it."""
    end_turn: Callable[[Any, Any], None] = do_nothing_to
    forget: Callable[[Any], None] = do_nothing
    """Clears what can no longer matter, so that the solver has fewer states. Play never calls it."""

    # For the referee, which runs any Python.
    moves: Callable[[Any], Iterable[Move]] = FROM_ACTIONS
    refusal: Callable[[Any, Any, Any], Choice | str | None] = _never_refused
    """Why the actor may not take an action. Its target is already known to be in the fight."""
    reserves: Callable[[Any], Iterable[Mapping[str, Any]]] = _none
    """From a sheet to the sheets, as a file would hold them, of those that `Fight.summon` can bring in for it."""
    reward: Callable[[Any], None] = do_nothing
    """Runs once, when the fight is over."""
    wording: Wording = field(default_factory=dict)
    hand: Hand = field(default_factory=Hand)
    conditions: Callable[[Any], Iterable[str]] = state.marked_conditions
    meters: Callable[[Any], Iterable[Meter]] = state.marked_meters
    """What can run out, apart from HP."""
    wounds: Callable[[Any], str] | None = None
    """Words that stand on a fighter's card in place of its HP."""
    is_hidden: Callable[[Any], bool] = _never_hidden
    """Players do not know of an enemy that has been hidden ever since it came into the fight."""
    lone_tests: Mapping[str, LoneTest] = field(default_factory=dict)

    # For the lab.
    checks: Callable[[Any], Iterable[Finding]] = _none
    """Is given a fight that has not begun."""
    readings: Sequence[Reading] = ()

    def __post_init__(self) -> None:
        filled = vars(self)
        filled |= state.complete_classes(self.fight, self.fighter, self.sheet, self.house_rules, self.scene)
        if self.actions and self.action is not Action:
            if filled["act"] or filled["moves"]:
                raise TypeError("a Ruleset takes actions=[…] or else moves and act, not both")
            hooks = hooks_for(self.actions, self.refusal)
            filled |= hooks | {"tactics": filled["tactics"] or hooks["tactics"]}
        if lacking := [
            name for name in ("action", "moves", "act", "tactics") if filled[name] is FROM_ACTIONS
        ]:
            raise TypeError(f"a Ruleset needs actions=[…], or else {listing(lacking, 'and')}")
        filled |= {"hand": self._whole_hand()} | self._from_its_file()

    def _whole_hand(self) -> Hand:
        hand = self.hand
        return replace(
            hand,
            conditions={**state.conditions_to_give(self.fighter), **hand.conditions},
            set_meter={**state.meters_to_set(self.fighter), **hand.set_meter},
            refit=state.keep_meters_within_sheet if hand.refit is do_nothing_to else hand.refit,
            arrive=self.arrive if hand.arrive is do_nothing_to else hand.arrive,
        )

    def _from_its_file(self) -> dict[str, Any]:
        module = sys.modules.get([*self.actions, self.act][0].__module__)
        path = Path(getattr(module, "__file__", None) or "rules.py")
        beside = path.with_suffix(".toml")
        ruleset_id = self.id or fold_key(path.parent.name if path.stem == "__init__" else path.stem)
        return {
            "id": ruleset_id,
            "name": self.name or ruleset_id.replace("_", " ").capitalize(),
            "rule_book": self.rule_book or (module and module.__doc__) or "",
            "samples": self.samples or (beside if beside.exists() else None),
        }

    def wording_for(self, what: object) -> str | Callable[[Any], str]:
        if isinstance(what, str):
            return what
        if (wording := self.wording.get(what, COMMON_WORDING.get(what))) is None:
            raise LookupError(
                f"{getattr(what, '__name__', what)} has no wording: add it to the ruleset's table"
            )
        return wording

    @property
    def can_hide(self) -> bool:
        return self.is_hidden is not _never_hidden

    @property
    def sample_files(self) -> list[Path]:
        if self.samples is None or not self.samples.exists():
            return []
        return sorted(self.samples.glob("*.toml")) if self.samples.is_dir() else [self.samples]

    @cached_property
    def own_modules(self) -> set[str]:
        """Where its code is, leaving out any that comes with Affray, which needs no watching."""
        parts = [
            *vars(self).values(),
            *self.actions,
            *vars(self.hand).values(),
            *getattr(self.tactics, "parts", ()),
        ]
        modules = {part.__module__ for part in parts if isinstance(part, FunctionType | type)}
        return {module for module in modules if not module.startswith("affray.")}


def annotations_of(cls: type) -> dict[str, Any]:
    return get_type_hints(cls, localns={"Ruleset": Ruleset})
