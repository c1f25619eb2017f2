"""Each construct that rule code may use means the same plain and compiled, or else does not compile.

PYTEST_DONT_REWRITE: an assert in here may be rule code.
"""

import math
from dataclasses import dataclass, field, replace
from enum import auto
from typing import NamedTuple

import pytest

from affray import kit
from affray.dice import D6, Dice, Table
from affray.dice import dice as another_module
from affray.encounters.encounter import assemble
from affray.engine.compiler.program import CannotCompile, Program, fight_in, program_for
from affray.engine.runner import LabRunner
from affray.errors import SlowRules
from affray.kit import Choice, Side
from affray.plugins.catalogue import ruleset_named


class Colour(Choice):
    RED = auto()
    BLUE = auto()


class Size(Choice):
    SMALL = auto()


@dataclass
class Pouch:
    coins: int = 3


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    debt: int = -7
    ready: bool = False
    share: float = 0.25
    colour: Colour = Colour.BLUE
    mark: Colour | None = None
    limit: int | None = None
    weapon: Dice | None = None
    rival: "Fighter | None" = None
    scars: list[int] = field(default_factory=lambda: [4, 5, 6])
    nothing: list[bool] = field(default_factory=list)
    pouch: Pouch = field(default_factory=Pouch)

    @property
    def wounds(self) -> int:
        return self.sheet.hp - self.hp

    def pay(self, amount: int = 2, times: int = 1) -> int:
        self.debt += amount * times
        return self.debt


class Rules(kit.Form):
    worth: dict[Colour, int] = {Colour.RED: 10, Colour.BLUE: 20}  # noqa: RUF012
    faces: tuple[int, ...] = (1, 6)


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    rules: Rules


class Blow(NamedTuple):
    damage: int
    target: Fighter | None = None
    colour: Colour = Colour.RED


RULESET = replace(ruleset_named("seppia"), fight=Fight)
NO_BLOW = Blow(0)
NOBODY = 999
BONUSES = (3, 5, 8)
COLOURS = Table.of_ranges(D6, {Colour.RED: "1-2", Colour.BLUE: "3-6"})


def new_fight():
    sheet, sides = kit.Sheet(name="A", hp=9), [Side.HEROES, Side.HEROES, Side.ENEMIES]
    fighters = [Fighter(name="A", side=side, place=n, sheet=sheet, hp=5 + n) for n, side in enumerate(sides)]
    fighters[0].rival, fighters[0].mark, fighters[0].limit = fighters[2], Colour.RED, 0
    return assemble(RULESET, LabRunner(position=3), Rules(), kit.Form(), fighters)


SAME, REFUSED, RAISES = [], [], []


def among(group):
    return lambda construct: group.append(construct) or construct


@among(SAME)
def arithmetic(fight, a, b):
    return (
        a.debt // 2,
        a.debt % 3,
        -a.debt // -2,
        abs(a.debt),
        a.hp**2,
        a.debt >> 1,
        divmod(a.debt, 4),
        2**40 * a.hp,
    )


@among(SAME)
def fractions(fight, a, b):
    a.share += a.hp / 2
    return a.share, int(a.debt / 2), round(a.hp / 2), math.ceil(a.share), math.floor(-a.share)


@among(SAME)
def least_and_most(fight, a, b):
    return min(a.hp, a.debt), max(0, a.debt, b.hp), 1 <= a.hp < b.hp


@among(SAME)
def booleans(fight, a, b):
    a.ready |= a.hp > 1
    b.hp += a.ready
    return a.ready + a.ready, not b.ready, a.ready is True, b.ready is False, a.ready and b.ready, a.debt or 4


@among(SAME)
def enums_by_identity(fight, a, b):
    a.colour = Colour.RED
    return a.side is Side.HEROES, a.side is not b.side, a.colour is Colour.RED, a.colour is Size.SMALL


@among(SAME)
def enums_by_value(fight, a, b):
    return a.colour == Colour.BLUE, a.colour != b.colour, a.colour > Colour.RED, a.colour.value, a.colour + 1


@among(SAME)
def enums_that_may_be_none(fight, a, b):
    return a.mark is Colour.RED, b.mark is Colour.RED, Colour.RED == b.mark, b.mark != a.mark, b.mark is None  # noqa: SIM300


@among(SAME)
def numbers_that_may_be_none(fight, a, b):
    found = (
        a.limit is not None,
        a.limit == 0,
        b.limit == 0,
        bool(a.limit),
        not b.limit,
        not a.rival,
        not a.mark,
    )
    a.limit, b.limit = None, 4
    return found


@among(SAME)
def fighters_by_identity(fight, a, b):
    return (
        a is fight.heroes[0],
        a is b,
        a == b,
        a != b,
        a.rival is b,
        b is a.rival,
        b.rival is a,
        b.rival is a.rival,
    )


@among(SAME)
def references_that_change(fight, a, b):
    a.rival, b.rival, fight.heroes[1].rival = None, b, a
    b.rival.hp -= 1
    return a.rival is None, a.rival is fight.heroes[0].rival


@among(SAME)
def truth_of_fighters_and_lists(fight, a, b):
    return (1 if a else 0), (1 if a.rival else 0), (1 if b.rival else 0), (1 if a.scars else 0), not a.nothing


@among(SAME)
def properties_and_methods(fight, a, b):
    return a.wounds, a.pay(), a.pay(5), a.pay(times=3), a.rival.pay(1, 2), a.rival.wounds


def halve(number, up=False):
    return (number + up) // 2


@among(SAME)
def functions_with_defaults_and_keywords(fight, a, b):
    return (
        halve(a.hp),
        halve(a.hp, up=True),
        halve(up=False, number=9),
        another_module.lowest_total(Dice(2, 6, 1)),
    )


@among(SAME)
def lists(fight, a, b):
    a.scars[0] += 1
    a.scars[-1] = 0
    return len(a.scars), len(a.nothing), len(fight.heroes), a.scars[-2], b.scars[2]


@among(SAME)
def membership(fight, a, b):
    in_tuple = a.colour in (Colour.RED, Colour.BLUE), a.hp not in (1, 2), a.hp in BONUSES
    return in_tuple, 6 in fight.rules.faces, 7 in a.scars, a in fight.heroes, a in fight.enemies


@among(SAME)
def loops(fight, a, b):
    total = 0
    for number, fighter in enumerate(fight.fighters):
        for scar, bonus in zip(fighter.scars, fight.rules.faces):  # noqa: B905
            if scar == 4 and number == 1:
                continue
            total += scar * bonus
        else:
            total += 100
    for step in range(10, 0, -3):
        total += step
    while True:
        total -= 7
        if total % 5 == 0:
            break
    return total


@among(SAME)
def best_so_far(fight, a, b):
    best = None
    for fighter in fight.fighters:
        if best is None or fighter.hp > best.hp:
            best = fighter
    return best is b


@among(SAME)
def a_variable_that_starts_as_a_constant(fight, a, b):
    least = NOBODY
    for fighter in fight.fighters:
        least = min(least, fighter.hp)
    if least == NOBODY:
        return -1
    return least


a_variable_that_starts_as_a_constant.__module__ = "affray.kit"  # a designer's code takes one more pass


def colour_score(fighter):
    match fighter.mark:
        case None:
            return 0
        case Colour.RED | Colour.BLUE if fighter.hp > 99:
            return 1
        case Colour.RED:
            return 2
        case _:
            return 3


@among(SAME)
def match_statements(fight, a, b):
    return colour_score(a), colour_score(b)


def blow_for(fighter):
    return NO_BLOW if fighter.rival is None else Blow(3, colour=fighter.colour, target=fighter.rival)


@among(SAME)
def named_tuples(fight, a, b):
    damage, target, _ = blow_for(a)
    a.weapon, b.weapon = Dice(2, 8), None
    fight.tell(Blow(1))
    return damage, target is b, blow_for(b).target is None, Blow(1).colour, a.weapon.sides, Dice(1, 6) == D6


def hurt_ones(fight):
    for fighter in fight.fighters:
        if fighter.wounds > 2:
            yield fighter


@among(SAME)
def generators(fight, a, b):
    for fighter in hurt_ones(fight):
        fighter.hp += 1
    return a.hp


@among(SAME)
def dataclasses_within_dataclasses(fight, a, b):
    a.pouch.coins -= 1
    return a.pouch.coins, b.pouch.coins


@among(SAME)
def lookups_and_constants(fight, a, b):
    return fight.rules.worth[a.colour], fight.rules.worth[Colour.RED], BONUSES[a.place + 1], len(BONUSES)


@among(SAME)
def dice(fight, a, b):
    rolled = (
        fight.roll(Dice(a.hp, 8, -1), Colour.RED, a),
        fight.roll_at_least(D6, 3, Colour.RED, None, against=b),
    )
    return rolled, fight.roll_table(COLOURS, Colour.RED, b)


@among(SAME)
def swaps(fight, a, b):
    a.hp, b.hp = b.hp, a.hp
    fight.order[0], fight.order[2] = b, a
    return a.hp - b.hp


@among(RAISES)
def index_past_the_end(fight, a, b):
    return a.scars[3]


@among(RAISES)
def index_before_the_start(fight, a, b):
    a.scars[-4] = 1


@among(RAISES)
def division_by_zero(fight, a, b):
    return a.hp // a.place


@among(RAISES)
def a_failed_assertion(fight, a, b):
    assert b.rival


@among(RAISES)
def a_field_of_none(fight, a, b):
    return b.rival.hp


@among(REFUSED)
def a_fraction_in_a_whole_number(fight, a, b):
    a.hp /= 2


@among(REFUSED)
def a_fraction_in_a_list(fight, a, b):
    a.scars[0] = a.share


@among(REFUSED)
def a_fraction_in_a_named_tuple(fight, a, b):
    return Blow(a.share).damage


@among(REFUSED)
def a_number_in_a_flag(fight, a, b):
    a.ready = a.hp


@among(REFUSED)
def none_in_a_whole_number(fight, a, b):
    a.hp = None


@among(REFUSED)
def changing_a_sheet(fight, a, b):
    a.sheet.hp = 1


@among(REFUSED)
def comparing_by_value(fight, a, b):
    return a.pouch == b.pouch


@among(REFUSED)
def growing_a_list(fight, a, b):
    a.scars.append(1)


@among(REFUSED)
def reading_a_name(fight, a, b):
    return len(a.name)


@among(REFUSED)
def recursion(fight, a, b):
    return 0 if a.rival is None else recursion(fight, a.rival, b)


def compiled(construct, program=None):
    def kernel(words):
        fight = fight_in(words)
        return construct(fight, fight.heroes[0], fight.enemies[0])

    program = program or program_for(RULESET)
    words = program.pack(new_fight()).words
    return program.kernel(kernel).ready(lambda: None, words)(words), words.tolist()


def plain(construct):
    fight = new_fight()
    return construct(fight, fight.heroes[0], fight.enemies[0]), program_for(RULESET).pack(
        fight
    ).words.tolist()


@pytest.mark.parametrize("construct", SAME)
def test_it_gives_the_same_result_and_leaves_the_same_state(construct):
    assert compiled(construct) == plain(construct)


@pytest.mark.parametrize("construct", RAISES)
def test_it_raises_both_ways(construct):
    kinds = (IndexError, ZeroDivisionError, AssertionError, AttributeError, TypeError)
    for run in (plain, compiled):
        with pytest.raises(kinds):
            run(construct)


@pytest.mark.parametrize("construct", REFUSED)
def test_it_does_not_compile(construct):
    with pytest.raises(CannotCompile), pytest.warns(SlowRules, match="test_constructs.py, line"):
        compiled(construct, Program(RULESET))


@pytest.mark.filterwarnings("error")
def test_an_optional_kernel_that_does_not_compile_leaves_the_others_compiled():
    def kernel(words):
        return reading_a_name(None, fight_in(words).heroes[0], None)

    program = Program(RULESET)
    with pytest.raises(CannotCompile):
        program.kernel(kernel, optional=True).ready(lambda: None, program.pack(new_fight()).words)
    assert compiled(swaps, program) == plain(swaps)
