"""Choosing a target as a sheet prefers, and playing a side by other tactics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import auto
from typing import TYPE_CHECKING, Any, TypeVar

from affray.dice import Dice
from affray.kit.choice import Choice
from affray.kit.events import PickedAtRandom
from affray.kit.fight import F, Fight
from affray.kit.fighter import Fighter, Leaning, Preference
from affray.spelling import fold_key, fold_name

if TYPE_CHECKING:
    from affray.kit.ruleset import Ruleset

Tactics = Callable[[Any, Any], Any]
Detail = TypeVar("Detail")


class Why(Choice):
    A_TARGET = auto()


def choose_target(fight: Fight[F], actor: F) -> F | None:
    """The foe in the fight that the actor's sheet prefers: by default, the first with the fewest HP."""
    return choose_fitting_target(fight, actor, any_foe, 0)


def any_foe(fight: Any, actor: Any, foe: Any, detail: int) -> bool:
    return True


def choose_fitting_target(
    fight: Fight[F], actor: F, fits: Callable[[Any, F, F, Detail], bool], detail: Detail
) -> F | None:
    """Likewise, among those for which `fits(fight, actor, foe, detail)` is true."""
    leaning = actor.leaning
    if not leaning.is_usual:
        if leaning.preference is Preference.RANDOM:
            return random_fitting_target(fight, actor, fits, detail)
        for place in leaning.favourites:
            favourite = fight.fighters[place]
            if favourite.in_fight and fits(fight, actor, favourite, detail):
                return favourite
    if leaning.is_usual or leaning.preference is Preference.WEAKEST:
        weakest = weakest_foe(fight, actor)
        if weakest is None or fits(fight, actor, weakest, detail):
            return weakest
    return first_by_hp(fight, actor, fits, detail, 1 if leaning.preference is Preference.WEAKEST else -1)


def weakest_foe(fight: Fight[F], actor: F) -> F | None:
    """The simulator keeps track of this one, and so seldom has to look."""
    return first_by_hp(fight, actor, any_foe, 0, 1)


def first_by_hp(
    fight: Fight[F], actor: F, fits: Callable[[Any, F, F, Detail], bool], detail: Detail, sign: int
) -> F | None:
    """A lone foe's HP is not read, so the solver can reuse the step whatever that is."""
    best: F | None = None
    foes, least = fight.foes_of(actor), 2**62
    for foe in foes:
        if foe.in_fight:
            hp = sign * foe.hp if len(foes) > 1 else 0
            if hp < least and fits(fight, actor, foe, detail):
                best, least = foe, hp
    return best


def random_fitting_target(
    fight: Fight[F], actor: F, fits: Callable[[Any, F, F, Detail], bool], detail: Detail
) -> F | None:
    fitting = 0
    for foe in fight.foes_of(actor):
        fitting += foe.in_fight and fits(fight, actor, foe, detail)
    to_go = fight.roll(Dice(1, fitting), Why.A_TARGET, None) if fitting > 1 else 1
    for foe in fight.foes_of(actor):
        to_go -= foe.in_fight and fits(fight, actor, foe, detail)
        if to_go == 0:
            if fitting > 1:
                fight.tell(PickedAtRandom(actor, foe))
            return foe
    return None


_PLAIN_LEANINGS = {preference.key: Leaning(preference) for preference in Preference}


def leaning_of(prefers: str, foes: Sequence[Fighter]) -> Leaning:
    if plain := _PLAIN_LEANINGS.get(prefers) or _PLAIN_LEANINGS.get(fold_key(prefers)):
        return plain
    named = (foe for foe in foes if fold_name(prefers) in (fold_name(foe.name), fold_name(foe.sheet.name)))
    return Leaning(favourites=tuple(foe.place for foe in named))


def with_tactics(ruleset: "Ruleset", heroes: Tactics | None, enemies: Tactics | None) -> "Ruleset":
    for_heroes, for_enemies = heroes or ruleset.tactics, enemies or ruleset.tactics

    def tactics(fight: Any, actor: Any) -> Any:
        return for_heroes(fight, actor) if actor.is_hero else for_enemies(fight, actor)

    tactics.parts = for_heroes, for_enemies  # type: ignore[attr-defined]
    return replace(ruleset, tactics=tactics)
