"""This is a generic d20 system, and not any published game. Its source file is a good start for a system of
your own. To see these rules at work, run:

```sh
affray play goblin-road --auto
```

- **Initiative.** Each fighter rolls d20 + `initiative` once, and the highest goes first in every round.
- **Attack.** d20 + `to_hit` hits if it reaches the target's `armor_class`, and deals `damage`. A natural
  1 always misses. A natural 20 always hits, and doubles the dice. A turn has `attacks` of them, each at
  any foe.
- **Named attacks.** A fighter with `named_attacks` picks one of them for each attack, in place of the plain
  one. Each has its own `to_hit` and `damage`, and can be made up to `per_turn` times in a turn. For a bite and
  two claws, give `per_turn` 1 and 2. For a sword or a bow, leave it out.
- **Temporary HP.** A fighter begins each fight with its `temporary_hp`, and the GM can set them to any number.
  Damage takes them first, and healing does not bring them back.
- **Advantage** rolls two d20 and keeps the higher; disadvantage keeps the lower. Together they cancel.
- **Blast.** In place of attacking, a fighter can spend one of its `blasts` on a foe and on the next listed,
  up to `blast_targets`. Damage is rolled once. Each takes half if its d20 + `save` reaches `blast_dc`, and
  is otherwise dazed for `blast_dazes` of its turns.
- **Dazed.** It attacks with disadvantage, and is attacked with advantage.
- **Heal.** In place of attacking, a fighter can spend one of its `heals` on itself or an ally.
- **Regeneration.** A fighter regains this much HP as each of its turns begins.
- **Standard tactics.** When nobody chooses for a fighter, it heals the first ally who is at a third of its HP or
  less. If it cannot, it blasts, and failing that it makes the first attack that it has left.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import auto
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from pydantic import Field, model_validator

from affray import kit
from affray.dice import D6, D20, HIGHEST, LOWEST, Dice
from affray.kit import Aim, Choice, DiceKey, Modifier, Move, Name, Positive, Stat

# 1. What an encounter file can say. Forms, error messages and the rules page all come from this.


class Edge(Choice):
    NONE = auto()
    ADVANTAGE = auto()
    DISADVANTAGE = auto()


class NamedAttack(kit.Form):
    name: Name = Field(description="what it is called")
    to_hit: Modifier | None = kit.left_out("added to its attack roll", "the sheet's", None)
    damage: DiceKey | None = kit.left_out("of a hit", "the sheet's", None)
    per_turn: Positive | None = kit.left_out("how many of a turn's attacks it can be", "any", None, le=100)


class Sheet(kit.Sheet):
    armor_class: Stat = Field(10, description="what an attack on it must reach")
    initiative: Modifier = Field(0, description="added to its roll for the order")
    to_hit: Modifier = Field(0, description="added to its attack rolls")
    damage: DiceKey = Field(D6, description="of each hit")
    attacks: Positive = Field(1, le=100, description="in a turn; if left out, any `per_turn` are added up")
    named_attacks: tuple[NamedAttack, ...] = Field((), description="such as a bite and claws")
    edge: Edge = Field(Edge.NONE, description="on all its attacks")
    save: Modifier = Field(0, description="added to its rolls against a blast")
    temporary_hp: Stat = Field(0, description="lost before its HP, and never healed")
    regeneration: Stat = Field(0, description="the HP that it regains each turn")
    blasts: Stat = Field(0, description="in one fight")
    blast_damage: DiceKey = Field(Dice(3, 6), description="halved by a save")
    blast_targets: Positive = Field(3, description="the foes that a blast reaches")
    blast_dc: Stat = Field(13, description="what a save must reach")
    blast_dazes: Stat = Field(0, description="the turns for which a failed save dazes")
    heals: Stat = Field(0, description="in one fight")
    healing: DiceKey = Field(Dice(1, 8, 3), description="the HP that a heal gives")

    other_names: ClassVar = {
        "armor_class": "AC, armor, defence",
        "initiative": "initiative bonus, initiative modifier, initiative mod, init bonus, init mod, initiative, init, ini",
        "to_hit": "attack bonus, to hit bonus, hit bonus, attack modifier, attack mod, hit mod, atk bonus, attack, atk, hit",
        "damage": "damage dice, damage roll, dmg, attack damage, attack 1 damage, weapon damage, dam",
        "attacks": "number of attacks, no. of attacks, num attacks, attacks per round, attacks per turn, multiattack",
        "save": "save bonus, saving throw, save modifier, save mod",
        "regeneration": "regen",
        "temporary_hp": "temp hp, thp, temporary hit points, temp hit points",
    }

    @model_validator(mode="after")
    def _count_attacks(self) -> Self:
        names = ["blast", "heal", "wait", *(attack.name.casefold() for attack in self.named_attacks)]
        if taken := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two of its actions are named {taken[0]}: give the attack another name")
        self.fill_in(attacks=sum(attack.per_turn or 0 for attack in self.named_attacks) or 1)
        self.check("attacks")
        return self


class HouseRules(kit.Form):
    critical_on: Positive = Field(20, description="the natural roll from which an attack doubles its dice")


# 2. What changes in a fight. Saved games and the solver's states come from this.


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    initiative: int = 0
    temporary_hp: int = kit.meter()
    attacks_made: int = 0
    made_of_each: list[int] = field(default_factory=list)
    """In this turn, for each named attack."""
    blasts_spent: int = 0
    heals_spent: int = 0
    dazed: int = kit.condition(0)

    def __post_init__(self) -> None:
        self.made_of_each = [0] * len(self.sheet.named_attacks)

    def can_make(self, attack: int) -> bool:
        limit = self.sheet.named_attacks[attack].per_turn
        return limit is None or self.made_of_each[attack] < limit

    def next_attack(self) -> int:
        """The first named attack that is left. With none, it is one past the last."""
        attack = 0
        while attack < len(self.made_of_each) and not self.can_make(attack):
            attack += 1
        return attack

    def to_hit_and_damage(self, attack: int) -> tuple[int, Dice]:
        to_hit, damage = self.sheet.to_hit, self.sheet.damage
        if self.made_of_each:
            named = self.sheet.named_attacks[attack]
            to_hit = to_hit if named.to_hit is None else named.to_hit
            damage = damage if named.damage is None else named.damage
        return to_hit, damage


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    rules: HouseRules


# 3. What a fighter can do. Buttons, completion and help come from this.


class Act(Choice):
    ATTACK = auto()
    BLAST = auto()
    HEAL = auto()
    WAIT = auto()


class Action(NamedTuple):
    kind: Act
    target: Fighter | None = None
    attack: int = 0
    """Its place in `named_attacks`."""


def moves(fighter: Fighter) -> Iterator[Move]:
    sheet = fighter.sheet
    for number, name in enumerate([attack.name for attack in sheet.named_attacks] or ["attack"]):
        if not sheet.named_attacks or fighter.can_make(number):
            effect = "{:+} to hit, {} damage".format(*fighter.to_hit_and_damage(number))
            yield Move(name, effect, Action(Act.ATTACK, attack=number), Aim.FOE, bool(sheet.named_attacks))
    if (left := sheet.blasts - fighter.blasts_spent) > 0 and not fighter.attacks_made:
        effect = f"{sheet.blast_damage} to {sheet.blast_targets} foes, {left} of {sheet.blasts} uses left"
        yield Move("blast", effect, Action(Act.BLAST), Aim.FOE)
    if (left := sheet.heals - fighter.heals_spent) > 0 and not fighter.attacks_made:
        effect = f"{sheet.healing} HP, {left} of {sheet.heals} uses left"
        yield Move("heal", effect, Action(Act.HEAL), Aim.SELF_OR_ALLY)
    yield Move("wait", "end the turn", Action(Act.WAIT))


# 4. What can happen, and the words for it. Players do not see [the working] where it is about an enemy.


class Why(Choice):
    INITIATIVE = auto()
    ATTACK = auto()
    DAMAGE = auto()
    SAVE = auto()
    HEALING = auto()


class Rolled(NamedTuple):
    fighter: Fighter
    why: Why
    total: int


class Attacked(NamedTuple):
    attacker: Fighter
    target: Fighter
    attack: NamedAttack | None
    needed: int
    grade: int


class Saved(NamedTuple):
    target: Fighter
    blaster: Fighter
    needed: int
    succeeded: bool


class Absorbed(NamedTuple):
    fighter: Fighter
    damage: int


class Blasted(NamedTuple):
    fighter: Fighter


class Regenerated(NamedTuple):
    fighter: Fighter


ROLLS = {
    Why.INITIATIVE: "{fighter} rolls initiative: {dice}[ ({total} in all)].",
    Why.DAMAGE: kit.then("Damage: {dice}[ ({total} in all)]."),
    Why.HEALING: "{fighter} heals: {dice}[ ({total} in all)].",
}
WORDING: kit.Wording = {
    Rolled: lambda rolled: ROLLS[rolled.why],
    Attacked: lambda attack: (
        "{attacker} attacks {target}"
        + " with {attack.name}" * (attack.attack is not None)
        + ": {dice}[ (needs {needed})], "
        + ["miss.", "hit.", "critical hit."][attack.grade]
    ),
    Saved: lambda save: (
        "{target} is caught in the blast: {dice}[ (needs {needed})], "
        + ("saves." if save.succeeded else "fails.")
    ),
    Absorbed: kit.then("Temporary HP take {damage}[, and {fighter.temporary_hp} are left]."),
    Blasted: "{fighter} lets loose a blast.",
    Regenerated: "{fighter} regenerates.",
}


# 5. The rules. They are played, simulated and solved as they stand, so all chance must come from the fight.


def roll_and_tell(fight: Fight, dice: Dice, why: Why, fighter: Fighter, times: int = 1) -> int:
    total = fight.roll(dice.times(times), why, fighter)
    fight.tell(Rolled(fighter, why, total))
    return total


def roll_initiative(fight: Fight, fighter: Fighter) -> None:
    fighter.initiative = fight.roll(Dice(1, 20, fighter.sheet.initiative), Why.INITIATIVE, fighter)
    fight.tell(Rolled(fighter, Why.INITIATIVE, fighter.initiative))


def begin_turn(fight: Fight, fighter: Fighter) -> bool:
    if fighter.sheet.regeneration and fighter.hp < fighter.sheet.hp:
        fight.tell(Regenerated(fighter))
        fight.heal(fighter, fighter.sheet.regeneration)
    return True


def act(fight: Fight, actor: Fighter, action: Action) -> None:
    attacks_made, actor.attacks_made = actor.attacks_made, 0
    if action.target is None:
        fight.tell(kit.Waited(actor))
    elif action.kind is Act.ATTACK:
        actor.attacks_made = attacks_made + 1
        attack(fight, actor, action.attack, action.target)
    elif action.kind is Act.BLAST:
        blast(fight, actor, action.target)
    else:
        actor.heals_spent += 1
        fight.heal(action.target, roll_and_tell(fight, actor.sheet.healing, Why.HEALING, actor))


def attack(fight: Fight, attacker: Fighter, number: int, target: Fighter) -> None:
    to_hit, damage = attacker.to_hit_and_damage(number)
    named = attacker.sheet.named_attacks[number] if attacker.made_of_each else None
    if named is not None:
        attacker.made_of_each[number] += 1
    advantage = attacker.sheet.edge is Edge.ADVANTAGE or target.dazed > 0
    disadvantage = attacker.sheet.edge is Edge.DISADVANTAGE or attacker.dazed > 0
    d20 = D20 if advantage == disadvantage else Dice(2, 20, keep=HIGHEST if advantage else LOWEST)
    critical = max(2, fight.rules.critical_on)
    needed = max(2, min(20, critical, target.sheet.armor_class - to_hit))
    grade = fight.roll_grade(d20, (needed, critical), Why.ATTACK, attacker)  # 0 misses, 1 hits, 2 doubles
    fight.tell(Attacked(attacker, target, named, needed, grade))
    if grade:
        hurt(fight, target, max(0, roll_and_tell(fight, damage, Why.DAMAGE, attacker, grade)))


def hurt(fight: Fight, fighter: Fighter, damage: int) -> None:
    absorbed = min(damage, fighter.temporary_hp)
    if absorbed:
        fighter.temporary_hp -= absorbed
        fight.tell(Absorbed(fighter, absorbed))
    if damage > absorbed or not absorbed:
        fight.hurt(fighter, damage - absorbed)


def blast(fight: Fight, blaster: Fighter, first: Fighter) -> None:
    blaster.blasts_spent += 1
    fight.tell(Blasted(blaster))
    sheet, foes, reached = blaster.sheet, fight.foes_of(blaster), 0
    damage = max(0, roll_and_tell(fight, sheet.blast_damage, Why.DAMAGE, blaster))
    for step in range(len(foes)):
        foe = foes[(first.place - foes[0].place + step) % len(foes)]
        if foe.in_fight and reached < sheet.blast_targets:
            reached += 1
            needed = sheet.blast_dc - foe.sheet.save
            saved = fight.roll_at_least(D20, needed, Why.SAVE, foe)
            fight.tell(Saved(foe, blaster, needed, saved))
            foe.dazed = foe.dazed if saved else max(foe.dazed, sheet.blast_dazes)
            hurt(fight, foe, damage // 2 if saved else damage)


def attacks_again(fight: Fight, fighter: Fighter) -> bool:
    has_one_left = not fighter.made_of_each or fighter.next_attack() < len(fighter.made_of_each)
    return 0 < fighter.attacks_made < fighter.sheet.attacks and has_one_left


def end_turn(fight: Fight, fighter: Fighter) -> None:
    fighter.attacks_made, fighter.dazed = 0, max(0, fighter.dazed - 1)
    for attack in range(len(fighter.made_of_each)):
        fighter.made_of_each[attack] = 0


def refit(fight: Fight, fighter: Fighter) -> None:
    """After the GM has changed its sheet."""
    attacks = len(fighter.sheet.named_attacks)
    fighter.made_of_each = (fighter.made_of_each + [0] * attacks)[:attacks]
    if fighter.next_attack() == attacks:
        fighter.made_of_each = [0] * attacks


def forget(fight: Fight) -> None:
    """Optional. Once all have rolled, only the order matters, and fewer states solve faster."""
    if fight.phase is kit.Phase.BETWEEN_ROUNDS and not fight.arrival_clock:
        kit.sort_by_initiative(fight)
        for turn, fighter in enumerate(fight.order):
            fighter.initiative = -turn


# 6. What a fighter does when nobody chooses for it. It must be one of its moves.


def tactics(fight: Fight, actor: Fighter) -> Action:
    sheet = actor.sheet
    if actor.heals_spent < sheet.heals and not actor.attacks_made:
        for ally in fight.side_of(actor):
            if ally.in_fight and 3 * ally.hp <= ally.sheet.hp:
                return Action(Act.HEAL, ally)
    target = kit.choose_target(fight, actor)
    if actor.blasts_spent < sheet.blasts and not actor.attacks_made:
        return Action(Act.BLAST, target)
    return Action(Act.ATTACK, target, actor.next_attack())


RULESET = kit.Ruleset(
    id="d20",
    name="d20",
    samples=Path(__file__).with_name("samples"),
    fight=Fight,
    action=Action,
    moves=moves,
    wording=WORDING,
    arrive=roll_initiative,
    initiative=lambda fight, fighter: fighter.initiative,
    begin_turn=begin_turn,
    act=act,
    acts_again=attacks_again,
    end_turn=end_turn,
    forget=forget,
    tactics=tactics,
    hand=kit.Hand(hurt=hurt, refit=refit, shields=["temporary_hp"]),
)
