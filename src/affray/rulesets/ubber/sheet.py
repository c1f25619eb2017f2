"""Stats, classes and abilities."""

from enum import auto
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from affray import kit
from affray.dice import D6
from affray.kit import Choice, DiceKey, Name, Positive, Side, Stat, look_up

from .house_rules import Face, FaceOrNever, Guard, HouseRules, MainStat


def left_out(description: str, means: str, placeholder: object = 0, **more: Any) -> Any:
    """A key whose default depends on other keys. A validator puts the real one in."""
    return Field(placeholder, description=description, json_schema_extra={"left_out": means}, **more)


class Kind(Choice):
    PHYSICAL = auto()
    MAGIC = auto()


class Ailment(Choice):
    STUN = auto()
    SLEEP = auto()
    CHARM = auto()
    POISON = auto()
    PETRIFY = auto()


class Ability(kit.Form):
    name: Name = Field(description="what it is called")
    damage: DiceKey | None = left_out("NdS, NdS+K, NdS-K or a number", "no damage", None)
    kind: Kind = left_out("which bonus and armor count", "magic if the damage stat is int", Kind.PHYSICAL)
    knockdown: bool = Field(False, description="can knock a vulnerable foe down")
    inflicts: Ailment | None = left_out("an ailment", "nothing", None)
    lands_on: Face = Field(4, description="the ailment lands on this or more on 1d6; 1 needs no roll")
    turns: Positive = Field(3, description="how long a poison or charm lasts")
    poison: Positive = Field(2, description="a poison's damage each turn")
    uses: Positive | None = left_out("how often in one fight", "no limit with damage, 2 without", None)

    @model_validator(mode="after")
    def _limit_uses(self) -> Self:
        self.fill_in(uses=2 if self.damage is None else None)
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

    sneaking: bool = Field(False, description="starts the fight with a stealth test")
    grapples: bool = left_out("tactic: grapples when it can", "true for enemies", False)
    strips: bool = Field(False, description="tactic: strips armor before it drains")

    all_abilities: tuple[Ability, ...] = Field((), exclude=True)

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
