"""An encounter, and the fight that it starts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from affray.kit import Fight, Fighter, Form, Ruleset, Sheet, Side
from affray.kit.fight import Runner
from affray.spelling import fold_name


@dataclass(frozen=True)
class Encounter:
    ruleset: Ruleset
    name: str
    description: str
    rules: Form
    scene: Form
    heroes: tuple[Sheet, ...]
    enemies: tuple[Sheet, ...]

    def new_fight(self, runner: Runner) -> Fight[Any]:
        sides = {Side.HEROES: self.heroes, Side.ENEMIES: self.enemies}
        entrants = [(side, sheet) for side in sides for sheet in sides[side] for _ in range(sheet.count)]
        names = numbered([sheet.name for _, sheet in entrants])
        fighters = [
            self.ruleset.fighter(name=name, side=side, place=place, sheet=sheet, hp=sheet.hp)
            for place, (name, (side, sheet)) in enumerate(zip(names, entrants, strict=True))
        ]
        return assemble(self.ruleset, runner, self.rules, self.scene, fighters)


def assemble(
    ruleset: Ruleset, runner: Runner, rules: Form, scene: Form, fighters: Sequence[Fighter]
) -> Fight[Any]:
    return ruleset.fight(
        ruleset=ruleset,
        runner=runner,
        rules=rules,
        scene=scene,
        fighters=tuple(fighters),
        heroes=tuple(fighter for fighter in fighters if fighter.is_hero),
        enemies=tuple(fighter for fighter in fighters if not fighter.is_hero),
        order=list(fighters),
    )


def numbered(names: Sequence[str]) -> Iterator[str]:
    """Fighters who share a name become Guard 1 and Guard 2, skipping any such name that is taken."""
    sharing = Counter(map(fold_name, names))
    taken, numbers = set(sharing), {folded: count(1) for folded in sharing}
    for name in names:
        if sharing[fold_name(name)] > 1:
            candidates = (f"{name} {number}" for number in numbers[fold_name(name)])  # noqa: B023
            name = next(candidate for candidate in candidates if fold_name(candidate) not in taken)
            taken.add(fold_name(name))
        yield name
