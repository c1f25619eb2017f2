"""The numbers in fighters' names, which must not give away an enemy that the players have not seen."""

import re
from collections.abc import Iterable, Sequence

from affray.kit import Fighter, Sheet
from affray.referee.game import Game
from affray.spelling import fold_name


def kind_and_number(name: str) -> tuple[str, int]:
    """`Wolf 2` as ("Wolf", 2). A name with no number is the first of its kind."""
    numbered = re.fullmatch(r"(.+) ([0-9]{1,9})", name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 1)


def of_kind(kind: str, fighters: Iterable[Fighter]) -> list[Fighter]:
    return [fighter for fighter in fighters if fold_name(kind_and_number(fighter.name)[0]) == fold_name(kind)]


def name_for_newcomer(sheet: Sheet, fighters: Iterable[Fighter]) -> str:
    pattern = re.compile(re.escape(fold_name(sheet.name)) + r"(\d*)")
    numbers = [
        int(found[1] or 1) for other in fighters if (found := pattern.fullmatch(fold_name(other.name)))
    ]
    return f"{sheet.name} {max(numbers, default=0) + 1}" if numbers or sheet.count > 1 else sheet.name


def number_as_seen(game: Game, noticed: Sequence[Fighter]) -> dict[str, str]:
    """Those just `noticed` trade names with the unseen of their kind, so as to have the lowest numbers.

    The result is from each old name to the new.
    """
    unseen = [
        other
        for other in (game.fight.fighters if noticed else ())
        if (game.is_unseen(other) or (other.is_in_reserve and other.is_summoned)) and other not in noticed
    ]
    renamed: dict[str, str] = {}
    for kind in dict.fromkeys(kind_and_number(enemy.name)[0] for enemy in noticed) if unseen else ():
        arriving, staying = of_kind(kind, noticed), of_kind(kind, unseen)
        if not staying:
            continue
        names = sorted(
            (enemy.name for enemy in arriving + staying), key=lambda name: kind_and_number(name)[1]
        )
        is_alone = len(of_kind(kind, game.fight.fighters)) == len(staying) + 1
        if is_alone and fold_name(kind) not in map(fold_name, names):
            names[0] = kind
        renamed |= {enemy.name: name for enemy, name in zip(arriving + staying, names, strict=True)}
    renamed = {old: new for old, new in renamed.items() if old != new}
    if renamed:
        _rename(game, renamed)
    return renamed


def renamings(before: Game, after: Game) -> dict[str, str]:
    """From each old name to the new. Nobody's place in its side ever changes."""
    sides = ((before.fight.heroes, after.fight.heroes), (before.fight.enemies, after.fight.enemies))
    return {
        old.name: new.name for side in sides for old, new in zip(*side, strict=False) if old.name != new.name
    }


def _rename(game: Game, renamed: dict[str, str]) -> None:
    for fighter in game.fight.fighters:
        fighter.name = renamed.get(fighter.name, fighter.name)
    game.initiative = {renamed.get(name, name): figure for name, figure in game.initiative.items()}
    game.pins = [pin._replace(who=renamed.get(pin.who, pin.who)) for pin in game.pins]
