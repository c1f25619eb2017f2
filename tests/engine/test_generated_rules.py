"""Rule code made up at random gives Python's answer when it is compiled, or gives none."""

import random
import runpy
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import auto
from itertools import product

import pytest

from affray import kit
from affray.dice import D6
from affray.encounters.encounter import assemble
from affray.engine.compiler.context import GaveUp
from affray.engine.compiler.packing import Packer, parts_of
from affray.engine.compiler.program import Program, fight_in
from affray.engine.runner import OddsRunner
from affray.plugins.catalogue import ruleset_named

SEED, FUNCTIONS, TRIES = 1, 30, 30


class Mood(kit.Choice):
    CALM = 0
    CROSS = auto()
    WILD = auto()


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    whole: int = 0
    number: float = 0.0
    flag: bool = False
    mood: Mood = Mood.CALM
    maybe: int | None = None
    mark: Mood | None = None
    wholes: list[int] = field(default_factory=list)


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    pass


def roll(fight):
    return fight.roll(D6, Mood.CALM, None)


def either(first, second=None):
    return first if second is None else second


BONUS = {Mood.CALM: 2, Mood.WILD: -1}
RULESET = replace(ruleset_named("seppia"), fight=Fight, sheet=kit.Sheet, house_rules=kit.Form, scene=kit.Form)

LEAVES = {
    "whole": "a.whole; b.whole; b.hp; whole; whole; roll(fight); 0; 1; 2; -3; 7; a.flag; b.mood",
    "number": "a.number; b.number; number; 0.5; -2.0; 0.1; a.whole; whole",
    "flag": "a.flag; b.flag; flag; True; False",
    "mood": "a.mood; b.mood; Mood.CALM; Mood.WILD",
    "maybe": "a.maybe; b.maybe; maybe; whole",
    "mark": "a.mark; b.mark; a.mood",
    "wholes": "a.wholes; b.wholes; wholes; wholes",
}
FORMS = {
    "whole": """{whole} + {whole}; {whole} - {whole}; {whole} * {whole}; {whole} // {whole}; {whole} % {whole};
        {whole} ** ({whole} % 9 - 1); {whole} << {whole} % 70 - 1; {whole} >> {whole} % 70 - 1; -{whole}; ~{whole};
        {whole} & {whole}; {whole} | {whole}; {whole} ^ {whole}; abs({whole}); divmod({whole}, {whole})[1];
        int({number}); round({number}); math.floor({number}); math.ceil({number}); min({whole}, {whole});
        max({whole}, {whole}, {whole}); {whole} if {flag} else {whole}; {maybe} or {whole}; {flag} and {whole};
        either({whole}, {maybe}); either({whole}); BONUS.get({mark}, {whole}); (whole := +{whole});
        ({whole}, {whole})[{flag}]; len({wholes}); sum({wholes}); {wholes}[{whole} % 4 - 2]; {wholes}.count({whole});
        sum({each} for x in {wholes} if {test}); min({wholes}, default=0); len(set({wholes}));
        max(({each} for x in {wholes}), key=lambda x: {each}, default=-1); min({wholes}, key=lambda x: ({test}, {each}));
        next((x for x in {wholes} if {test}), 9); max(fight.fighters, key=lambda one: one.whole % 3).place;
        D6._replace(bonus={whole}).bonus""",
    "number": """{whole}; {number} + {number}; {number} - {number}; {number} * {number}; {number} / {number};
        {number} // {number}; {number} % {number}; {number} ** ({whole} % 5); 1.5 ** {number}; -{number}; abs({number});
        min({number}, {number}); max({number}, {whole}); {number} if {flag} else {whole}; {number} or {flag};
        math.sqrt({number}); math.log({number}); math.exp({number}); float({whole}); sum(x / 7 for x in {wholes});
        sum(({number}, {number}, {number}))""",
    "flag": """{whole} < {whole}; {number} <= {number}; {whole} > {number}; {number} == {whole}; {maybe} == {maybe};
        {whole} <= {whole} < {whole}; {maybe} != {number}; {mark} is {mark}; {mark} == {whole}; {maybe} is None;
        {flag} is {flag}; {mood} >= {mood}; not {maybe}; not {mark}; bool({number}); not {wholes}; {flag} and {flag};
        {flag} or {flag}; {flag} ^ {flag}; {mark} in ({mood}, {mood}); {maybe} in {wholes}; {mark} in BONUS;
        ({whole}, {number}) < ({whole}, {number}); any({test} for x in {wholes}); all({test} for x in {wholes});
        {wholes} == {wholes}""",
    "mood": "{mood} if {flag} else {mood}; {mark} or {mood}; max({mood}, {mood}); Mood({whole} % 4)",
    "maybe": "{whole} if {flag} else None; {maybe} and {maybe}; {whole}; max({wholes}, default=None)",
    "mark": "None if {flag} else {mood}; {mark} or {mark}",
    "wholes": """[{each} for x in {wholes}]; [x for x in {wholes} if {test}]; [roll(fight) for _ in range({whole} % 4)];
        [x * y for x, y in zip({wholes}, {wholes})]; [x + y for x in {wholes} for y in range(x % 3)]; sorted({wholes});
        sorted({wholes}, key=lambda x: {each}, reverse={flag}); {wholes}[{maybe} : {maybe}]; {wholes}[::{whole} % 5 - 2];
        {wholes} + {wholes}; [+{whole}, +{whole}]; [y for x in {wholes} if (y := {each}) > 2]""",
}
FOR_AN_ITEM = {
    "each": "+x; x % 3; x * b.hp; x + roll(fight); -abs(x - a.whole)",
    "test": "x > 2; x % 2 == a.flag; roll(fight) > 3; x != b.maybe",
}
STATEMENTS = """whole = {whole}; number = {number}; flag = {flag}; maybe = {maybe}; wholes = list({wholes});
    whole += {whole}; number *= {number}; whole, a.whole = a.whole, {whole}; whole = b.whole = {whole};
    a.mark = {mark}; wholes.append({whole}); a.wholes.sort(); late = {whole}"""
RESULTS = "{whole}, {number}, {flag}, maybe"
BLOCKS = """if {flag}:; if {maybe}:; for whole in range({whole} % 4):; for whole in tuple({wholes}):;
    while roll(fight) > 3 and {flag}:"""

WHOLES = [0, 0, 1, 1, -1, 2, 3, -7, 5, 12, 100]
LARGE = [2**31, 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]
NUMBERS = [0.0, 0.5, -0.5, 1.5, 2.5, 3.0, -7.25, 0.1, 1e-9, 1e15]


class Author:
    def __init__(self, seed):
        self.chance = random.Random(seed)

    def filled(self, forms, depth):
        first, *rest = self.chance.choice(forms.split(";")).strip().split("{")
        gaps = (part.split("}") for part in rest)
        return first + "".join(f"({self.expression(kind, depth)}){after}" for kind, after in gaps)

    def expression(self, kind, depth):
        forms = LEAVES if depth == 0 or self.chance.random() < 0.25 else FORMS
        return self.filled(FOR_AN_ITEM.get(kind) or forms[kind], depth - 1)

    def block(self, depth):
        for _ in range(self.chance.randint(1, 2)):
            if depth and self.chance.random() < 0.5:
                for heading in [self.filled(BLOCKS, 1), "else:"][: self.chance.randint(1, 2)]:
                    yield heading
                    yield from (f"    {line}" for line in self.block(depth - 1))
            else:
                yield self.filled(STATEMENTS, 2)

    def function(self, name):
        lines = [
            "whole, number, flag, maybe, wholes = b.whole, a.number, b.flag, a.maybe, list(a.wholes)",
            *self.block(2),
        ]
        last = "late" if any("late =" in line for line in lines) else "whole"
        lines.append(self.filled(f"a.whole, a.number, a.flag, a.maybe, b.whole = {RESULTS}, {last}", 2))
        text = "\n    ".join([f"def {name}(fight, a, b):", *lines])
        try:
            compile(text, name, "exec")
        except SyntaxError:  # := is not allowed everywhere
            return self.function(name)
        return text

    def fighter(self, place, side):
        def whole():
            return self.chance.choice(LARGE if self.chance.random() < 0.08 else WHOLES)

        pick = self.chance.choice
        return Fighter(
            name="A",
            side=side,
            place=place,
            sheet=kit.Sheet(name="A", hp=9),
            hp=4,
            whole=whole(),
            number=pick(NUMBERS),
            flag=pick([True, False]),
            mood=pick([*Mood]),
            maybe=pick([None, whole()]),
            mark=pick([None, *Mood]),
            wholes=[whole() for _ in range(pick([0, 2, 3, 4]))],
        )

    def fight(self):
        fighters = [self.fighter(place, side) for place, side in enumerate(kit.Side)]
        return assemble(RULESET, OddsRunner(self.chance.getrandbits(32)), kit.Form(), kit.Form(), fighters)


def state_of(fight):
    return fight.runner.position, [vars(fighter) for fighter in fight.fighters]


def compiles(program, function):
    with suppress(Exception):
        return program.callee(function).returns((program.of(Fight), *[program.of(Fighter)] * 2))


def run_compiled(program, kernel, number, fight):
    packer = Packer()
    words = packer.pack(fight, program.of(Fight), fight.runner).words
    kernel.ready(lambda: None, words, number)(words, number)
    for block in packer.blocks.values():
        for part in () if block.shape.is_frozen else parts_of(block):
            packer.read(block, part)


@pytest.mark.filterwarnings("ignore:.*(inversion|with a literal|with '.*' literal)")
def test_generated_functions_give_pythons_answer_or_none(tmp_path):
    author, program = Author(SEED), Program(RULESET)
    texts = {f"rule_{number}": author.function(f"rule_{number}") for number in range(FUNCTIONS)}
    (tmp_path / "generated.py").write_text("\n\n".join(["import math", *texts.values()]))
    names = runpy.run_path(str(tmp_path / "generated.py"), globals(), "generated")
    functions = tuple(names[name] for name in texts if compiles(program, names[name]))
    assert len(functions) > 0.8 * FUNCTIONS

    def call(words, number):
        fight = fight_in(words)
        functions[number](fight, fight.heroes[0], fight.enemies[0])

    kernel, answers = program.kernel(call), Counter()
    for (number, function), attempt in product(enumerate(functions), range(TRIES)):
        plain, compiled = (Author(f"{number} {attempt}").fight() for _ in range(2))
        in_python = in_words = None
        with suppress(Exception):
            function(plain, *plain.fighters)
            in_python = state_of(plain)
        with suppress(GaveUp, IndexError, ValueError):
            run_compiled(program, kernel, number, compiled)
            in_words = state_of(compiled)
        assert in_words in (in_python, None), texts[function.__name__]
        answers.update(plain=bool(in_python), compiled=bool(in_words))
    assert answers["compiled"] > 0.8 * answers["plain"] > 0.4 * TRIES * len(functions)
