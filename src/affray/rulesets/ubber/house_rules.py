"""The scene, and every number and table that a group may change."""

from enum import auto
from typing import Annotated

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter

from affray import kit
from affray.dice import D6, Dice, Table
from affray.kit import Choice, DiceKey, Modifier, Positive, Stat, Whole, changes_to

Face = Annotated[Whole, Field(ge=1, le=6)]
NEVER = 7
FaceOrNever = Annotated[Whole, Field(ge=1, le=NEVER)]


class MainStat(Choice):
    STR = auto()
    AGI = auto()
    INT = auto()
    WIS = auto()


class Derived(Choice):
    HP = auto()
    GRAPPLE = auto()
    GRAPPLE_BREAK = auto()
    SPEED = auto()
    GRAPPLE_ESCAPE = auto()
    SNEAK = auto()
    SPELL_DAMAGE = auto()
    SPELL_POTENCY = auto()
    MAGIC_ARMOR = auto()
    WILLPOWER = auto()
    PERCEPTION = auto()


class Formula(kit.Form):
    base: Modifier = 0
    stat: MainStat
    times: Modifier = 1
    divided_by: Positive = 1


FORMULAS = {
    Derived.HP: Formula(base=20, stat=MainStat.STR, times=3),
    Derived.GRAPPLE: Formula(base=4, stat=MainStat.STR),
    Derived.GRAPPLE_BREAK: Formula(stat=MainStat.STR),
    Derived.SPEED: Formula(base=10, stat=MainStat.AGI),
    Derived.GRAPPLE_ESCAPE: Formula(stat=MainStat.AGI),
    Derived.SNEAK: Formula(base=3, stat=MainStat.AGI),
    Derived.SPELL_DAMAGE: Formula(stat=MainStat.INT),
    Derived.SPELL_POTENCY: Formula(stat=MainStat.INT, divided_by=3),
    Derived.MAGIC_ARMOR: Formula(stat=MainStat.INT, divided_by=2),
    Derived.WILLPOWER: Formula(base=10, stat=MainStat.WIS, times=3),
    Derived.PERCEPTION: Formula(stat=MainStat.WIS),
}


class Guard(Choice):
    NONE = auto()
    DODGE = auto()
    PARRY = auto()


class FighterClass(kit.Form):
    damage_stat: MainStat = MainStat.STR
    guard: Guard = Guard.NONE
    guard_on: FaceOrNever = 3
    parry: Stat = 0


CLASSES = {
    "slayer": FighterClass(guard=Guard.PARRY, parry=2),
    "knight": FighterClass(guard=Guard.PARRY, guard_on=2, parry=4),
    "brawler": FighterClass(guard=Guard.DODGE),
    "elementalist": FighterClass(damage_stat=MainStat.INT, guard=Guard.PARRY, guard_on=2, parry=3),
    "arcanist": FighterClass(damage_stat=MainStat.INT, guard=Guard.PARRY, guard_on=2, parry=3),
    "rogue": FighterClass(damage_stat=MainStat.AGI, guard=Guard.DODGE),
    "none": FighterClass(),
}


class Light(Choice):
    BROAD_DAYLIGHT = auto()
    CLEAR_DAY = auto()
    REGULAR = auto()
    DIM = auto()
    DARK = auto()
    PITCH_BLACK = auto()


class Cover(Choice):
    NONE = auto()
    LIGHT = auto()
    MEDIUM = auto()
    FULL = auto()


LIGHT_MODS = {
    Light.BROAD_DAYLIGHT: -2,
    Light.CLEAR_DAY: -1,
    Light.REGULAR: 0,
    Light.DIM: 1,
    Light.DARK: 2,
    Light.PITCH_BLACK: 3,
}
COVER_MODS = {Cover.NONE: -3, Cover.LIGHT: 0, Cover.MEDIUM: 2, Cover.FULL: 3}


class Scene(kit.Form):
    light: Light = Field(Light.REGULAR, description="the darker, the easier it is to hide")
    cover: Cover = Field(Cover.LIGHT, description="what there is to hide behind")


class Fall(Choice):
    STAYS_UP = auto()
    DOWN = auto()


def falling_on(faces: object) -> Table[Fall]:
    falling = TypeAdapter(list[Face]).validate_python(faces)
    return Table.of_faces(D6, (Fall.DOWN if face in falling else Fall.STAYS_UP for face in range(1, 7)))


KnockdownFaces = Annotated[
    Table[Fall],
    PlainValidator(falling_on, json_schema_input_type=list[Face]),
    PlainSerializer(lambda table: table.faces(Fall.DOWN)),
]


class GuardRoll(Choice):
    ROUND = auto()
    ATTACK = auto()


class Ties(Choice):
    ROLLER = auto()
    TARGET = auto()


class Submission(Choice):
    COMBAT = auto()
    FIGHTER = auto()


class HouseRules(kit.Form):
    derived: Annotated[dict[Derived, Formula], changes_to(FORMULAS)] = Field(
        FORMULAS, description="each other stat is base + stat × times // divided_by"
    )
    classes: Annotated[dict[str, FighterClass], changes_to(CLASSES)] = Field(
        CLASSES, description="adds a class or changes one"
    )
    guard_roll: GuardRoll = Field(GuardRoll.ROUND, description="what one guard roll holds for")
    petrify_step: Stat = Field(3, description="the speed that petrify takes each turn")
    protect_on: FaceOrNever = Field(
        4, description="a charmed fighter shields its charmer on this; 7 is never"
    )
    minimum_damage: Stat = Field(1, description="the least that an ability with damage deals")
    knockdown_hp: Stat = Field(10, description="a fighter is vulnerable at this HP or less")
    knockdown_faces: KnockdownFaces = Field(falling_on([1, 6]), description="the faces that knock it down")
    escape_speed: Stat = Field(20, description="the speed that an escape gives for the next round")
    drain_damage: DiceKey = Field(Dice(2, 6), description="the willpower that a drain takes")
    ties: Ties = Field(Ties.ROLLER, description="who wins a tie in an opposed test")
    submission: Submission = Field(Submission.COMBAT, description="what one hero's submission ends")
    light_mods: Annotated[dict[Light, Modifier], changes_to(LIGHT_MODS)] = Field(
        LIGHT_MODS, description="added to sneak"
    )
    cover_mods: Annotated[dict[Cover, Modifier], changes_to(COVER_MODS)] = Field(
        COVER_MODS, description="added to sneak"
    )
