"""An encounter, and the fight that it starts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from affray import limits
from affray.encounters.forms import read_form
from affray.errors import BadInput, BadRules
from affray.kit import Fight, Fighter, Form, Ruleset, Sheet, Side, Status
from affray.kit.fight import Runner
from affray.kit.levels import STANDARD, Level, Levels
from affray.kit.tactics import Tactics, leaning_of, with_tactics
from affray.plugins.tracing import traced
from affray.spelling import fold_name


class Member(NamedTuple):
    key: str
    """Empty for an adventure's own hero, who is in no campaign's party."""
    hp: int
    name: str = ""
    """If it is not its sheet's."""


@dataclass(frozen=True)
class Encounter:
    ruleset: Ruleset
    name: str
    description: str
    rules: Form
    scene: Form
    heroes: tuple[Sheet, ...]
    enemies: tuple[Sheet, ...]
    secret: tuple[Sheet, ...] = ()
    """Enemies that wait outside the fight."""
    party: tuple[Member, ...] = ()
    """If the heroes are a campaign's, who each of them is there."""
    levels: Levels = STANDARD

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        return self.heroes + self.enemies + self.secret

    def played_by(self, tactics: Mapping[str, Tactics | str] | None) -> "Encounter":
        """With a level of play, or a function of one's own, for `"heroes"`, `"enemies"` or both."""
        chosen = {Side.named(side): way for side, way in (tactics or {}).items()}
        own = {side: way for side, way in chosen.items() if callable(way)}
        levels: Any = {
            side.key: Level.STANDARD if side in own else Level.named(way) for side, way in chosen.items()
        }
        ruleset = (
            with_tactics(self.ruleset, own.get(Side.HEROES), own.get(Side.ENEMIES)) if own else self.ruleset
        )
        return replace(self, ruleset=ruleset, levels=replace(self.levels, **levels))

    def as_tables(self) -> dict[str, Any]:
        """As a file would hold it."""
        return {
            "ruleset": self.ruleset.id,
            "name": self.name,
            "description": self.description,
            "house_rules": self.rules.stated(),
            "scene": self.scene.stated(),
            "heroes": [sheet.stated() for sheet in self.heroes],
            "enemies": [sheet.stated() for sheet in self.enemies + self.secret],
        }

    def as_one_fight(self) -> "Encounter":
        """For those who want only its sheets, scene and house rules, since it may be an adventure."""
        return self

    def first_fight(self) -> "Encounter":
        return self

    def require_heroes(self) -> None:
        if not self.heroes:
            raise BadInput(f"{self.name} has no heroes: add them under [[heroes]], or have a party fight it")

    def new_fight(self, runner: Runner) -> Fight[Any]:
        self.require_heroes()
        sides = {Side.HEROES: self.heroes, Side.ENEMIES: self.enemies}
        entrants = [(side, sheet) for side in sides for sheet in sides[side] for _ in range(sheet.count)]
        names = numbered([sheet.name for _, sheet in entrants])
        fighters = [
            self.ruleset.fighter(name=name, side=side, place=place, sheet=sheet, hp=sheet.hp)
            for place, (name, (side, sheet)) in enumerate(zip(names, entrants, strict=True))
        ]
        for hero, member in zip(fighters, self.party, strict=False):
            hero.hp, hero.name = member.hp, member.name or hero.name
        fighters += reserves_for(self.ruleset, self.rules, fighters, fighters)
        fight = assemble(self.ruleset, runner, self.rules, self.scene, fighters)
        for fighter in fighters:
            if fighter.sheet.arrives_in_round:
                fighter.status, fight.arrival_clock = Status.IN_RESERVE, 1
        return fight


def reserves_for(
    ruleset: Ruleset, rules: Form, summoners: Sequence[Fighter], everyone: Sequence[Fighter]
) -> list[Fighter]:
    """New fighters: those that the rules can bring in for the `summoners`, and for those in turn."""
    reserves, waiting = list[Fighter](), list(summoners)
    for summoner in waiting:  # which grows meanwhile
        with traced(ruleset):
            sheets = _reserve_sheets(ruleset, rules, summoner)
        summoner.reserves = tuple(
            ruleset.fighter(
                name=sheet.name,
                side=summoner.side,
                place=0,
                sheet=sheet,
                hp=sheet.hp,
                status=Status.IN_RESERVE,
                is_summoned=True,
            )
            for sheet in sheets
            for _ in range(sheet.count)
        )
        reserves += summoner.reserves
        waiting += summoner.reserves
        if len(everyone) + len(reserves) > limits.FIGHTERS:
            raise BadInput(
                f"with all that {summoner.sheet.name} and others can bring in, there are too many fighters: "
                f"the limit is {limits.FIGHTERS} in a fight"
            )
    taken = [fighter.name for fighter in everyone]
    for reserve, name in zip(reserves, numbered([one.name for one in reserves], taken), strict=True):
        reserve.name = name
    return reserves


def _reserve_sheets(ruleset: Ruleset, rules: Form, summoner: Fighter) -> list[Sheet]:
    """A file may not have a count of 0, but rules that work one out mean none by it."""
    tables = ruleset.reserves(summoner.sheet)
    if tables is None or isinstance(tables, Mapping):
        given = "nothing" if tables is None else "one sheet by itself"
        raise BadRules(f"`reserves` gave {given} for {summoner.sheet.name}: give a list, which may be empty")
    place = f"the sheet that `reserves` gave for {summoner.sheet.name}"
    wanted = [each for each in tables if not (isinstance(each, Mapping) and each.get("count") == 0)]
    try:
        return [read_form(ruleset.sheet, each, place, rules=rules, side=summoner.side) for each in wanted]
    except BadInput as mistake:
        raise BadRules(str(mistake)) from None


def assemble(
    ruleset: Ruleset, runner: Runner, rules: Form, scene: Form, fighters: Sequence[Fighter]
) -> Fight[Any]:
    fight = ruleset.fight(
        ruleset=ruleset, runner=runner, rules=rules, scene=scene, fighters=(), heroes=(), enemies=(), order=[]
    )
    regroup(fight, fighters)
    fight.order += fight.fighters
    return fight


def regroup(fight: Fight[Any], fighters: Sequence[Fighter]) -> None:
    fight.heroes = tuple(fighter for fighter in fighters if fighter.is_hero)
    fight.enemies = tuple(fighter for fighter in fighters if not fighter.is_hero)
    fight.fighters = fight.heroes + fight.enemies
    for place, fighter in enumerate(fight.fighters):
        fighter.place = place
    for fighter in fight.fighters:
        fighter.leaning = leaning_of(fighter.sheet.prefers, fight.foes_of(fighter))


def numbered(names: Sequence[str], taken: Iterable[str] = ()) -> Iterator[str]:
    """Fighters who share a name become Guard 1 and Guard 2, skipping any such name that is taken."""
    used = set(map(fold_name, taken))
    sharing = Counter(map(fold_name, names))
    sharing.update(folded for folded in list(sharing) if folded in used or f"{folded}1" in used)
    numbers = {folded: count(1 + (folded in used)) for folded in sharing}
    used.update(sharing)
    for name in names:
        if sharing[fold_name(name)] > 1:
            candidates = (f"{name} {number}" for number in numbers[fold_name(name)])
            name = next(candidate for candidate in candidates if fold_name(candidate) not in used)
            used.add(fold_name(name))
        yield name
