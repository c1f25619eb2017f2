"""Each construct that rule code may use means the same plain and compiled, or else does not compile.

PYTEST_DONT_REWRITE: an assert in here may be rule code.
"""

import math
from dataclasses import dataclass, field, replace
from enum import auto
from operator import attrgetter, itemgetter
from typing import NamedTuple

import pytest

from affray import kit
from affray.dice import D6, Dice, Table
from affray.dice import dice as another_module
from affray.encounters.encounter import assemble
from affray.engine.compiler.context import GaveUp
from affray.engine.compiler.program import CannotCompile, Program, fight_in, program_for
from affray.engine.runner import OddsRunner
from affray.errors import SlowRules
from affray.kit import Choice, Side
from affray.plugins.catalogue import ruleset_named


class Colour(Choice):
    RED = auto()
    BLUE = auto()


class Size(Choice):
    SMALL = auto()
    LARGE = auto()

    @property
    def reach(self):
        return 2 * self.value


class Odd(Choice):
    ONE = auto()

    def __bool__(self):
        return False


@dataclass(frozen=True)
class Charm:
    power: int = 1


LUCKY = Charm(7)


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
    charm: Charm = LUCKY
    spot: tuple[int, int] = (1, 2)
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


RULESET = replace(ruleset_named("seppia"), fight=Fight, sheet=kit.Sheet, scene=kit.Form)
NO_BLOW = Blow(0)
NOBODY = 999
LADDER = [0, 2, 5]
MIXED = (1, 1.5, 2)
RAGGED = ((1,), (2, 3), ())
WARM = {Colour.RED}
DAMAGE = {Colour.RED: Dice(1, 8), Colour.BLUE: Dice(2, 4, 1)}
RESISTS = {Colour.RED: {Size.SMALL: 0.5}, Colour.BLUE: {Size.SMALL: 1, Size.LARGE: 2}}
AGAINST = {(Colour.RED, Colour.BLUE): 2, (Colour.BLUE, Colour.BLUE): None}
EFFECTS = {Colour.RED: lambda fighter: fighter.pay(), Colour.BLUE: lambda fighter: fighter.hp > 2}
BONUSES = (3, 5, 8)
LARGE_ONLY = Table.of_ranges(D6, {Size.LARGE: "1-6"})
COLOURS = Table.of_ranges(D6, {Colour.RED: "1-2", Colour.BLUE: "3-6"})


def new_fight():
    sheet, sides = kit.Sheet(name="A", hp=9), [Side.HEROES, Side.HEROES, Side.ENEMIES]
    fighters = [Fighter(name="A", side=side, place=n, sheet=sheet, hp=5 + n) for n, side in enumerate(sides)]
    fighters[0].rival, fighters[0].mark, fighters[0].limit = fighters[2], Colour.RED, 0
    return assemble(RULESET, OddsRunner(position=3), Rules(), kit.Form(), fighters)


SAME, REFUSED, RAISES, NOTICED = [], [], [], []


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
        another_module.D6.times(2).plus(1).highest,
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
def two_global_tables(fight, a, b):
    return fight.roll_table(COLOURS, Colour.RED, a), fight.roll_table(LARGE_ONLY, Colour.RED, a), LUCKY.power


@among(SAME)
def swaps(fight, a, b):
    a.hp, b.hp = b.hp, a.hp
    fight.order[0], fight.order[2] = b, a
    return a.hp - b.hp


def die(fight):
    return fight.roll(D6, Colour.RED, None)


@among(SAME)
def any_and_all_stop_rolling_when_python_does(fight, a, b):
    return (
        any(die(fight) > 3 for _ in fight.fighters),
        all(die(fight) > 3 for foe in fight.heroes for _ in foe.scars if foe.in_fight),
        any([die(fight) > 1 for _ in range(3)]),  # noqa: C419
        all(a.nothing),
        die(fight),
    )


@among(SAME)
def sums(fight, a, b):
    bonus = a.hp
    return (
        sum(die(fight) + bonus for _ in range(3)),
        sum(a.scars, 10),
        sum(fighter.is_hero for fighter in fight.fighters),
        sum(0.1 * step for step in range(11)) + sum(one.hp / one.sheet.hp for one in fight.fighters),
    )


@among(SAME)
def least_and_most_by_a_key(fight, a, b):
    fallen = min((one for one in fight.fighters if not one.in_fight), key=lambda one: one.hp, default=None)
    return (
        fallen is None,
        max(fight.fighters, key=lambda one: (one.is_hero, -abs(one.hp - a.hp))).place,
        min(fight.heroes, key=lambda one: 0).place,
        max((die(fight) for _ in range(3)), key=lambda face: face * die(fight)),
        max(a, b, key=lambda one: one.wounds).place,
        min(a.nothing, default=3),
        max((one.hp, one) for one in fight.fighters)[1].place,
    )


def standing(fighters):
    return [fighter for fighter in fighters if fighter.in_fight]


@among(SAME)
def comprehensions(fight, a, b):
    pool = [die(fight) for _ in range(20)]
    for least in (2, 3):
        before, pool = pool, [face for face in pool if face >= least]
    grid = [[scar * one.hp for scar in one.scars] for one in standing(fight.heroes + fight.enemies)]
    by_place = {one.place % 2: one for one in fight.fighters}
    kinds = len({face % 3 for face in pool}), len(set(pool)), by_place[0].place, len(by_place)
    return len(before), len(pool), pool[-1], grid[2][1], kinds, next((x for x in pool if x > 9), None)


@among(SAME)
def sorting_and_slices(fight, a, b):
    faces = sorted([die(fight) for _ in range(4)])
    low, high = sorted((b.hp, a.hp))
    ranked = sorted(fight.fighters, key=lambda one: one.is_hero, reverse=True)
    fight.order.sort(key=lambda one: -one.hp)
    ends = sum(faces[1:]), faces[::-1][0], len(faces[-9:2]), BONUSES[:2][-1]
    return low, high, ranked[0].place, ranked[1].place, ends, faces == sorted(faces), faces.count(faces[0])


class Pool(NamedTuple):
    faces: list[int]
    note: str


@among(SAME)
def lists_that_grow(fight, a, b):
    faces = []
    while len(faces) < 11:
        faces.append(die(fight))
    same = faces
    same += [0] * 2
    faces.extend(a.scars)
    faces.remove(min(faces))
    faces.reverse()
    fight.tell(Pool(faces, "rolled"))
    targets = [one for one in fight.fighters if one.hp > 99] or fight.enemies
    return faces.pop(), faces.pop(1), faces.index(0), len(same), len([*faces, 1]), targets[0].place


@among(SAME)
def iterators(fight, a, b):
    pairs = sum(x * y for x, y in zip(a.scars, reversed(b.scars), strict=False))
    pairs += sum(x - y.hp for x, y in zip(BONUSES, fight.fighters, strict=True))
    for number, hp in enumerate((one.hp for one in fight.fighters), start=1):
        pairs += number * hp
    return pairs, sum(map(abs, filter(None, (a.debt, 0, 2.5)))), 7 in (one.hp for one in fight.fighters)


@among(SAME)
def assignments_within_expressions(fight, a, b):
    total = 1
    order = total + (total := die(fight)) * total
    while (face := die(fight)) < 5:
        total += face
    return order, total, face, sum(high for _ in range(5) if (high := die(fight)) > 2)


@among(SAME)
def closures(fight, a, b):
    limit = b.hp

    def is_weak(fighter):
        return fighter.hp <= limit

    target = kit.choose_fitting_target(fight, a, lambda fight, actor, foe, _: is_weak(foe), None)
    return target is b, is_weak(a)


@among(SAME)
def replacing_members(fight, a, b):
    a.weapon, a.spot = D6._replace(bonus=a.hp, number=2), (a.spot[1], b.hp)
    return NO_BLOW._replace(target=b).target is b, a.weapon._replace(sides=8).sides


@among(SAME)
def constant_dicts_lists_and_sets(fight, a, b):
    return (
        (DAMAGE[a.colour].bonus, RESISTS[a.mark].get(Size.LARGE, 1), AGAINST[a.colour, b.colour]),
        (b.mark in DAMAGE, a.mark in WARM, {Colour.RED: a.hp, Colour.BLUE: b.hp}[a.colour]),
        (LADDER[a.place - 1], MIXED[a.place + 1], len(RAGGED[a.place + 2]), LUCKY.power),
        sum(colour * dice.sides for colour, dice in DAMAGE.items()) + max(DAMAGE),
        (EFFECTS[a.colour](a), EFFECTS[a.mark](b)),
    )


@among(SAME)
def choices(fight, a, b):
    return Size(a.place + 2).reach, sum(size for size in Size), len(Size), max(a.colour, Colour.RED)


def or_five(number: int, *, times=1):
    return 5 if number is None else number * times


def rival_hp(rival=None):
    return rival.hp if rival is not None else 0


@among(SAME)
def none_among_choices(fight, a, b):
    return b.mark in (Colour.RED, Colour.BLUE)


def or_nine(number: int):
    return 9 if number is None else number


@among(SAME)
def none_given_for_a_whole_number(fight, a, b):
    return or_nine(b.limit), or_nine(a.limit)


@among(SAME)
def defaults_that_are_none_or_given_only_by_keyword(fight, a, b):
    return or_five(b.limit), or_five(2, times=3), rival_hp()


def climb(rival, number):
    while number < 4:
        number += 2
    else:
        number += 10
    return number


def climb_if(is_steep, number):
    while is_steep and number < 9:
        number += 2
    return number


@among(SAME)
def functions_that_begin_with_a_loop(fight, a, b):
    return climb(a.rival, a.place)


@among(SAME)
def a_flag_given_to_a_function_that_loops(fight, a, b):
    return climb_if(True, a.hp), climb_if(a.ready, a.hp)


@among(SAME)
def bits(fight, a, b):
    return a.debt >> 64 + a.place, a.hp >> 200, a.place << 99, ~a.debt, a.ready ^ True, a.ready | 2


@among(SAME)
def the_inverse_of_a_flag(fight, a, b):
    return ~a.ready


@among(SAME)
def a_variable_of_two_kinds(fight, a, b):
    share = a.debt if a.hp else 0.5
    count = a.ready or 3
    return share // 2, share % 4, count + True, min(math.inf, share), float("-inf") < a.hp


@among(SAME)
def other_ways_with_a_pool(fight, a, b):
    top, *rest, bottom = sorted([die(fight) for _ in range(5)], reverse=True)
    a.scars[:] = [max(0, scar - 5) for scar in a.scars]
    targets = fight.heroes if a.ready else [b]
    weakest = min(fight.fighters, key=attrgetter("sheet.hp", "hp"))
    highest = max(enumerate(rest), key=itemgetter(1))
    return top, math.prod(rest), bottom, len(targets), weakest is a, highest, sorted(set(rest))[-1]


@among(SAME)
def a_variable_that_is_read_above_where_it_is_set(fight, a, b):
    total = 0
    for scar in a.scars:
        if scar > 4:
            total += before  # noqa: F821
        before = scar  # noqa: F841
    return total


@among(NOTICED)
def a_list_that_changes_its_length(fight, a, b):
    a.scars[:] = [1]


@among(NOTICED)
def a_negative_power(fight, a, b):
    return 2**a.debt


@among(NOTICED)
def a_product_past_64_bits(fight, a, b):
    return a.hp * 2**62 % 7


@among(NOTICED)
def a_shift_past_64_bits(fight, a, b):
    return a.hp << 61 > 0


@among(NOTICED)
def a_sum_past_64_bits_in_the_kit(fight, a, b):
    fight.heal(a, 2**63 - 1)


@among(NOTICED)
def a_roll_past_64_bits(fight, a, b):
    return fight.roll(Dice(2, 6, 2**63 - 2), Colour.RED, a) > 0


@among(NOTICED)
def a_whole_number_that_a_fraction_cannot_hold(fight, a, b):
    large = 2**53 + a.hp if a.hp else 0.5
    return large % 2


@among(NOTICED)
def lists_too_long_for_their_storage(fight, a, b):
    return len([0] * 100_000)


@among(RAISES)
def the_root_of_a_negative(fight, a, b):
    return math.sqrt(a.debt)


@among(RAISES)
def a_negative_shift(fight, a, b):
    return a.hp << a.debt


@among(RAISES)
def an_unbound_variable(fight, a, b):
    if a.ready:
        bonus = 2
    return bonus


@among(RAISES)
def the_least_of_none(fight, a, b):
    return min(one.hp for one in fight.fighters if one.ready)


@among(RAISES)
def a_missing_key(fight, a, b):
    return RESISTS[a.mark][Size.LARGE]


@among(RAISES)
def an_exception_with_a_message(fight, a, b):
    raise ValueError(f"{a.name} cannot")


@among(REFUSED)
def asking_for_a_type(fight, a, b):
    return isinstance(a.ready, int)


@among(REFUSED)
def rounding_to_places(fight, a, b):
    return round(a.share + 2.425, 2)


@among(REFUSED)
def the_identity_of_a_number(fight, a, b):
    return (a.hp > 1 or 1) is True


@among(REFUSED)
def the_identity_of_a_global(fight, a, b):
    return a.charm is LUCKY


@among(REFUSED)
def storing_a_global(fight, a, b):
    a.charm = LUCKY


@among(REFUSED)
def changing_a_global(fight, a, b):
    LADDER[0] = 1


@among(REFUSED)
def a_choice_with_its_own_operator(fight, a, b):
    return not Size(1) or not [Odd.ONE][0]


@among(REFUSED)
def catching_an_exception(fight, a, b):
    try:
        return a.hp // a.place
    except ZeroDivisionError:
        return 0


@among(REFUSED)
def a_variable_that_changes_under_a_generator(fight, a, b):
    best = 0
    for hp in (one.hp for one in fight.fighters if one.hp > best + 1):
        best = hp
    return best


@among(REFUSED)
def a_variable_that_a_comprehension_sets(fight, a, b):
    last = a
    return any((last := one).hp > 5 for one in fight.fighters) and last.place


@among(REFUSED)
def the_order_of_a_set(fight, a, b):
    return next(iter({a.hp, b.hp}))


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
def replacing_a_list(fight, a, b):
    a.scars = [0, 0, 0]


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
    kinds = (
        GaveUp,
        IndexError,
        ZeroDivisionError,
        AssertionError,
        AttributeError,
        TypeError,
        ValueError,
        NameError,
        KeyError,
    )
    for run in (plain, compiled):
        with pytest.raises(kinds):
            run(construct)


@pytest.mark.parametrize("construct", NOTICED)
def test_compiled_code_gives_up_at_the_designers_line_where_it_would_differ(construct):
    plain(construct)
    with pytest.raises(GaveUp) as raised:
        compiled(construct)
    assert raised.value.args[:2] == (__file__, construct.__code__.co_firstlineno + 2)


@pytest.mark.parametrize("construct", REFUSED)
def test_it_does_not_compile(construct):
    with pytest.raises(CannotCompile), pytest.warns(SlowRules, match="test_constructs.py, line") as warned:
        compiled(construct, Program(RULESET))
    assert "@among" not in str(warned[0].message)


@pytest.mark.filterwarnings("error")
def test_an_optional_kernel_that_does_not_compile_leaves_the_others_compiled():
    def kernel(words):
        return reading_a_name(None, fight_in(words).heroes[0], None)

    program = Program(RULESET)
    with pytest.raises(CannotCompile):
        program.kernel(kernel, optional=True).ready(lambda: None, program.pack(new_fight()).words)
    assert compiled(swaps, program) == plain(swaps)
