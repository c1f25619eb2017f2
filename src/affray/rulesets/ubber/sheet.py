"""Stats, classes and abilities."""

from enum import auto
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from affray import kit
from affray.dice import D6
from affray.kit import Choice, DiceKey, Name, OneOrMore, Positive, Side, Stat, left_out, look_up

from .house_rules import Face, FaceOrNever, Guard, HouseRules, MainStat


class Kind(Choice):
    PHYSICAL = auto()
    MAGIC = auto()


class Ailment(Choice):
    STUN = auto()
    SLEEP = auto()
    CHARM = auto()
    POISON = auto()
    PETRIFY = auto()


class Immunity(Choice):
    STUN = Ailment.STUN
    SLEEP = Ailment.SLEEP
    CHARM = Ailment.CHARM
    POISON = Ailment.POISON
    PETRIFY = Ailment.PETRIFY
    KNOCKDOWN = auto()


class Ability(kit.Form):
    name: Name = Field(description="what it is called")
    damage: DiceKey | None = left_out("dice, such as 1d8+2, or a number", "no damage", None)
    kind: Kind = left_out("which bonus and armor count", "magic if the damage stat is int", Kind.PHYSICAL)
    knockdown: bool = Field(False, description="can knock a vulnerable foe down")
    inflicts: Ailment | None = left_out("an ailment", "nothing", None)
    lands_on: Face = Field(4, description="the ailment lands on this or more on 1d6; 1 needs no roll")
    turns: Positive = Field(3, description="how long a poison or charm lasts")
    poison: Positive = Field(2, description="a poison's damage each turn")
    uses: Positive | None = left_out("how often in one fight", "no limit with damage, 2 without", None)

    targets: Positive = Field(1, description="ours: how many it reaches")
    heals: DiceKey | None = left_out("ours: the HP that it gives to the user or an ally", "nothing", None)
    cures: Annotated[tuple[Ailment, ...], OneOrMore] = Field(
        (), description="ours: the ailments that it ends"
    )
    recharge: Face | None = left_out("ours: a spent use comes back on this or more on 1d6", "never", None)

    @property
    def helps(self) -> bool:
        return self.heals is not None or len(self.cures) > 0

    @model_validator(mode="after")
    def _limit_uses(self) -> Self:
        if self.helps and (self.damage is not None or self.inflicts or self.knockdown):
            raise ValueError("one that heals or cures is aimed at allies: it cannot also harm")
        self.fill_in(uses=1 if self.recharge else 2 if self.damage is None else None)
        return self


def _with_different_names(abilities: tuple[Ability, ...]) -> tuple[Ability, ...]:
    names = [ability.name.casefold() for ability in abilities]
    for ability in abilities:
        if names.count(ability.name.casefold()) > 1:
            raise ValueError(f"two are named {ability.name}: give each its own name")
    return abilities


def _known_class(name: str, info: ValidationInfo) -> str:
    rules: HouseRules = (info.context or {})["rules"]
    return look_up(name, {known: known for known in rules.classes}, "class")


class Sheet(kit.Sheet):
    hp: Positive = left_out("hit points; at 0 it is defeated", "derived")
    fighter_class: Annotated[str, AfterValidator(_known_class)] = Field(
        "none",
        alias="class",
        description="gives its damage stat and guard",
        json_schema_extra={"one_of_house_rule": "classes"},
    )
    strength: Stat = Field(0, alias="str", description="a main stat")
    agility: Stat = Field(0, alias="agi", description="a main stat")
    intellect: Stat = Field(0, alias="int", description="a main stat")
    wisdom: Stat = Field(0, alias="wis", description="a main stat")
    armor: Stat = Field(0, description="reduces physical damage")
    abilities: Annotated[tuple[Ability, ...], AfterValidator(_with_different_names)] = Field(
        (), description="its own, in the order that tactics try them; after them it has Attack"
    )

    grapple: Stat = left_out("keeping a hold", "derived")
    grapple_break: Stat = left_out("getting free by force", "derived")
    speed: Stat = left_out("turn order", "derived")
    grapple_escape: Stat = left_out("slipping free", "derived")
    sneak: Stat = left_out("staying unseen", "derived")
    spell_damage: Stat = left_out("added to magic damage", "derived")
    spell_potency: Stat = left_out("extra turns for a magic poison or charm", "derived")
    magic_armor: Stat = left_out("reduces magic damage", "derived")
    willpower: Positive = left_out("resisting while held", "derived")
    perception: Stat = left_out("seeing through stealth", "derived")

    damage_stat: MainStat = left_out("added to physical damage", "by class", MainStat.STR)
    guard: Guard = left_out("how it defends", "by class", Guard.NONE)
    guard_on: FaceOrNever = left_out("its guard is up on this or more on 1d6", "by class")
    parry: Stat = left_out("the damage that a parry stops", "by class")

    immune: Annotated[tuple[Immunity, ...], OneOrMore] = Field((), description="ours: ailments, or knockdown")
    sneaking: bool = Field(False, description="starts the fight with a stealth test")
    grapples: bool = left_out("tactic: grapples when it can", "true for enemies", False)
    strips: bool = Field(False, description="tactic: strips armor before it drains")

    all_abilities: tuple[Ability, ...] = Field((), exclude=True)

    other_names: ClassVar = {
        "class": "job",
        "str": "strength",
        "agi": "agility",
        "int": "intellect, intelligence",
        "wis": "wisdom",
        "armor": "physical armor, arm",
        "speed": "spd",
        "sneak": "stealth",
        "willpower": "will, wp",
        "immune": "immune to, immunities, immunity",
    }

    def main_stat(self, stat: MainStat) -> int:
        match stat:
            case MainStat.STR:
                return self.strength
            case MainStat.AGI:
                return self.agility
            case MainStat.INT:
                return self.intellect
        return self.wisdom

    @model_validator(mode="after")
    def _derive_the_rest(self, info: ValidationInfo) -> Self:
        assert info.context is not None
        rules: HouseRules = info.context["rules"]
        self.fill_in(grapples=info.context["side"] is Side.ENEMIES, **dict(rules.classes[self.fighter_class]))
        for derived, formula in rules.derived.items():
            value = formula.base + self.main_stat(formula.stat) * formula.times // formula.divided_by
            self.fill_in(**{derived.key: value})
            self.check(derived.key)
        abilities = (*self.abilities, Ability.model_validate({"name": "Attack", "damage": D6}))
        for ability in abilities:
            ability.fill_in(kind=Kind.MAGIC if self.damage_stat is MainStat.INT else Kind.PHYSICAL)
        self.fill_in(all_abilities=abilities)
        return self
