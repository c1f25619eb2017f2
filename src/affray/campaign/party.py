"""Between fights: the heroes, the purse and the house rules. Every change can be undone."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from affray import limits
from affray.campaign.changes import Change, ChangeLog
from affray.campaign.fights import SavedFight, adventure_key, enrolment_key, sequel_key
from affray.campaign.heroes import Hero, hero_key
from affray.campaign.holdings import PURSE, Transfer
from affray.campaign.saved import unused_name
from affray.encounters.encounter import numbered
from affray.encounters.forms import read_form
from affray.encounters.reading import ENCOUNTER_ONLY_KEYS, outline_of, read_sheet, without_encounter_keys
from affray.encounters.settings import house_rules_over
from affray.errors import AffrayError, BadInput, Illegal, Stale
from affray.kit import Form, Ruleset, Sheet, Side, Status, look_up
from affray.kit.forms import fold_keys
from affray.plugins.catalogue import ruleset_named
from affray.referee.choices import pick
from affray.referee.game import Game
from affray.referee.view import wounds_of
from affray.spelling import fold_key, listing, plain_characters, quoted


class Party(ChangeLog):
    """A method that changes something returns the sentence that it logs.

    One that takes a `Hero`, and not its name, refuses if that hero has changed since it was read.
    """

    def heroes(self, ruleset: Ruleset | None = None) -> list[Hero]:
        """In the order in which they joined: all of them, or those of one system."""
        everyone = (Hero(**saved) for saved in self.holdings.under("hero").values())
        wanted = (hero for hero in everyone if ruleset is None or hero.ruleset == ruleset.id)
        return sorted(wanted, key=lambda hero: hero.joined)

    def hero(self, typed: str | Hero) -> Hero:
        if isinstance(typed, Hero):
            if self.holdings.get(typed.key) != vars(typed):
                raise Stale(
                    f"{typed.name} has been changed elsewhere since this was shown: nothing was saved"
                )
            return typed
        by_name = {hero.name: hero for hero in self.heroes()}
        return by_name[pick(typed, by_name, "hero")]

    def sheet_of(self, hero: Hero, rules: Form | None = None) -> Sheet:
        ruleset = ruleset_named(hero.ruleset)
        return read_sheet(ruleset, rules or self.rules(ruleset), Side.HEROES, hero.sheet)

    def sheet_to_show(self, hero: Hero) -> tuple[Sheet, str | None]:
        """With why it is only a name and HP, if its ruleset is missing or no longer fits."""
        try:
            return self.sheet_of(hero), None
        except AffrayError as error:
            return Sheet(name=hero.name, hp=hero.sheet.get("hp", hero.wounds + 1)), str(error).splitlines()[0]

    def wounds_in_words(self, hero: Hero, hp: int | None = None, sheet: Sheet | None = None) -> str | None:
        """What stands in place of its HP, as on its card in a fight, if its ruleset has words for that."""
        try:
            ruleset, sheet = ruleset_named(hero.ruleset), sheet or self.sheet_of(hero)
            hp = hero.hp_out_of(sheet.hp) if hp is None else hp
            status = Status.STANDING if hp else Status.DEFEATED
            if not ruleset.wounds:
                return None
            return wounds_of(
                ruleset,
                ruleset.fighter(name=hero.name, side=Side.HEROES, place=0, sheet=sheet, hp=hp, status=status),
            )
        except AffrayError:
            return None

    @property
    def purse(self) -> int:
        return self.holdings.purse

    def revision(self) -> str:
        """It changes with any hero, house rule, monster or saved encounter."""
        return self.holdings.revision()

    def house_rules(self, ruleset: Ruleset) -> dict[str, Any]:
        return self.holdings.get(f"house_rules/{ruleset.id}") or {}

    def rules(self, ruleset: Ruleset) -> Form:
        return read_form(ruleset.house_rules, self.house_rules(ruleset), "house_rules")

    def add(self, ruleset: Ruleset, tables: Iterable[Mapping[str, Any]]) -> str:
        with self.store.transaction():
            sheets = [read_sheet(ruleset, self.rules(ruleset), Side.HEROES, table) for table in tables]
            each = [sheet for sheet in sheets for _ in range(sheet.count)]
            names = list(numbered([sheet.name for sheet in each]))
            heroes = [
                Hero(ruleset.id, sheet.stated() | {"name": name}, 0)
                for sheet, name in zip(each, names, strict=True)
            ]
            return self.record(f"Joined the party: {listing(names, 'and')}.", self._joining(heroes))

    def add_heroes_of(self, tables: Mapping[str, Any]) -> str:
        """Of an encounter."""
        ruleset, outline = outline_of(tables)
        if not outline.heroes:
            raise BadInput("there are no heroes in it")
        return self.add(ruleset, outline.heroes)

    def copy(self, hero: Hero) -> str:
        with self.store.transaction():
            name = unused_name(hero.name, (other.name for other in self.heroes()))
            return self.add(ruleset_named(hero.ruleset), [self.hero(hero).sheet | {"name": name}])

    def enrol(self, fight: SavedFight) -> str:
        """The heroes of a finished one-off join, with their wounds and all that they earned."""
        with self.store.transaction():
            fight.reload()
            fight.require_playable()
            game = fight.game
            if not game.is_finished:
                raise Illegal(f"fight {fight.id} is not over yet")
            if game.party or self.holdings.get(enrolment_key(fight.id)):
                raise Illegal(f"the heroes of fight {fight.id} are the party's already")
            if sequel := self.holdings.get(sequel_key(fight.id)):
                raise Illegal(f"the heroes of fight {fight.id} have gone on to fight {sequel}")
            fighters = [
                hero
                for hero in game.fight.heroes
                if hero.status not in (Status.REMOVED, Status.IN_RESERVE) and not hero.is_summoned
            ]
            heroes = [Hero(game.ruleset.id, {"name": fighter.name}, 0).after(fighter) for fighter in fighters]
            gold = game.fight.gold
            if adventure := self.holdings.get(adventure_key(fight.id)):
                gold += adventure["gold"]
                heroes += [
                    Hero(game.ruleset.id, sheet | {"name": name}, 0, wounds, defeated=True)
                    for name, sheet, wounds, sat_out in adventure["heroes"]
                    if sat_out
                ]
            return self.record(
                f"Joined the party: {listing((hero.name for hero in heroes), 'and')}"
                + (f", with {gold:,} gold." if gold else "."),
                [
                    *self._joining(heroes),
                    Transfer(PURSE, 0, gold),
                    Transfer(enrolment_key(fight.id), None, True),
                ],
            )

    def reinforcement(self, game: Game, name: str) -> dict[str, Any] | None:
        """If the party is fighting `game` and has a hero of this name, the details for adding it."""
        saved = self.holdings.get(hero_key(name)) if game.party else None
        if saved is None or (hero := Hero(**saved)).ruleset != game.ruleset.id:
            return None
        if hero.why_it_sits_out:
            raise Illegal(f"{hero.name} is {hero.why_it_sits_out}")
        return {
            "sheet": hero.sheet,
            "member": (hero.key, hero.hp_out_of(self.sheet_of(hero, game.fight.rules).hp)),
        }

    def edit(self, typed: str, changes: Mapping[str, Any]) -> str:
        """As in a fight, `hp` is what the hero has left, and `max_hp` the sheet's figure."""
        with self.store.transaction():
            old, changes = self._unless_fighting(self.hero(typed)), fold_keys(changes)
            if not changes or set(ENCOUNTER_ONLY_KEYS) & set(changes):
                raise BadInput(
                    f"give a key of the sheet and its value; {listing(ENCOUNTER_ONLY_KEYS, 'and')} are not for the party"
                )
            told = ", ".join(f"{key.replace('_', ' ')} = {value}" for key, value in changes.items())
            hp = changes.pop("hp", None)
            declared = ruleset_named(old.ruleset).sheet.keys_by_fold()
            stats = {declared.get(key) or key.removeprefix("max_"): value for key, value in changes.items()}
            hero = replace(old, sheet=old.sheet | stats)
            return self._replace(old, self._with_hp(hero, hp), f"Changed {old.name}: {told}.")

    def rewrite(self, old: Hero, sheet: Mapping[str, Any], hp: object = None) -> str:
        """A whole new sheet and, unless its wounds are to stay as they are, the `hp` that it has left."""
        with self.store.transaction():
            hero = self._with_hp(replace(self._unless_fighting(self.hero(old)), sheet=dict(sheet)), hp)
            if hero == old:
                return f"{old.name} is unchanged."
            return self._replace(old, hero, f"Changed {old.name}'s sheet.")

    def remove(self, typed: str | Hero) -> Change:
        with self.store.transaction():
            hero = self._unless_fighting(self.hero(typed))
            return self.record(f"{hero.name} leaves the party.", [Transfer(hero.key, vars(hero), None)])

    def bench(self, names: Sequence[str | Hero], benched: bool = True) -> str:
        return self._change(
            names, "Benched" if benched else "Off the bench", lambda hero: replace(hero, benched=benched)
        )

    def rest(self, names: Sequence[str | Hero] = ()) -> Change:
        """With no names, every hero that is not in a fight."""
        return self._change(names, "Rested", Hero.rested)

    def gain(self, gold: int, reason: str = "") -> str:
        """Less than 0 to spend."""
        if not 0 < abs(gold) <= limits.GOLD:
            raise BadInput(f"the gold should be from 1 to {limits.GOLD:,}")
        with self.store.transaction():
            why = f" ({' '.join(reason.split())})" if reason.strip() else ""
            verb = "Gained" if gold > 0 else "Spent"
            told = f"{verb} {abs(gold):,} gold{why}: {self.purse + gold:,} in the purse."
            return self.record(told, [Transfer(PURSE, 0, gold)])

    def set_house_rules(
        self, ruleset: Ruleset, house_rules: Mapping[str, Any], read: Mapping[str, Any] | None = None
    ) -> str:
        """They replace the campaign's for this ruleset, if those are still as they were `read`.

        Fights already begun keep their own.
        """
        with self.store.transaction():
            in_force = self.house_rules(ruleset)
            if read is not None and read != in_force:
                raise Stale(
                    "the house rules have been changed elsewhere since this was shown: nothing was saved"
                )
            if house_rules == in_force:
                return f"The house rules for {ruleset.name} are unchanged."
            rules = read_form(ruleset.house_rules, house_rules, "house rules")
            for hero in self.heroes(ruleset):
                self.sheet_of(hero, rules)
            changed = [key.replace("_", " ") for key in house_rules]
            return self.record(
                f"House rules for {ruleset.name}: {listing(changed, 'and') if changed else 'none'}.",
                [self.holdings.becoming(f"house_rules/{ruleset.id}", house_rules or None)],
            )

    def change_house_rules(
        self, ruleset: Ruleset, changes: Mapping[str, Any], reset: Iterable[str] = ()
    ) -> str:
        """Over those in force, less the keys that are `reset` to their defaults."""
        with self.store.transaction():
            in_force = self.house_rules(ruleset)
            for key in reset:
                look_up(key, in_force, "house rule")
                del in_force[fold_key(key)]
            return self.set_house_rules(ruleset, house_rules_over(ruleset, in_force, changes))

    def reset_house_rule(self, ruleset: Ruleset, key: str, read: Mapping[str, Any]) -> Change:
        change = self.set_house_rules(ruleset, {each: read[each] for each in read if each != key}, read)
        assert isinstance(change, Change)
        return change

    def _with_hp(self, hero: Hero, hp: object) -> Hero:
        sheet = self.sheet_of(hero)
        hero = replace(hero, sheet=sheet.stated())
        if hp is None:
            return hero
        if type(hp) is not int or not 0 <= hp <= sheet.hp:
            raise BadInput(f"hp is what {hero.name} has left, from 0 to {sheet.hp}: for the most, set max_hp")
        return replace(hero, wounds=sheet.hp - hp, defeated=hp == 0)

    def _replace(self, old: Hero, hero: Hero, told: str) -> str:
        self._require_new_name(hero, unless=old.key)
        return self.record(told, [Transfer(old.key, vars(old), None), Transfer(hero.key, None, vars(hero))])

    def _change(self, names: Sequence[str | Hero], verb: str, change: Callable[[Hero], Hero]) -> Change:
        with self.store.transaction():
            named = {hero.key: self._unless_fighting(hero) for hero in map(self.hero, names)}
            heroes = list(named.values()) or [hero for hero in self.heroes() if hero.fight is None]
            if not heroes:
                raise Illegal("the party has no hero that is not in a fight")
            transfers = [Transfer(hero.key, vars(hero), vars(change(hero))) for hero in heroes]
            return self.record(f"{verb}: {listing((hero.name for hero in heroes), 'and')}.", transfers)

    def _joining(self, heroes: Sequence[Hero]) -> list[Transfer]:
        last = max((hero.joined for hero in self.heroes()), default=0)
        transfers = []
        for number, hero in enumerate(heroes, last + 1):
            self._require_new_name(hero)
            hero = replace(hero, joined=number, sheet=without_encounter_keys(hero.sheet))
            try:
                self.sheet_of(hero)
            except BadInput as error:
                raise BadInput(f"{error} (a party's heroes follow the campaign's house rules)") from None
            transfers.append(Transfer(hero.key, None, vars(hero)))
        return transfers

    def _require_new_name(self, hero: Hero, unless: str | None = None) -> None:
        if hero.key != unless and self.holdings.get(hero.key):
            raise Illegal(f"the party already has a hero named {hero.name}: rename or remove that one first")

    def _unless_fighting(self, hero: Hero) -> Hero:
        if hero.fight is not None:
            raise Illegal(f"{hero.name} is in fight {hero.fight}: change it there, or end that fight first")
        return hero


def read_gold(typed: str) -> int:
    """Gold is whole, so a mark before three digits can only be for thousands."""
    text = plain_characters(typed).strip()
    if not re.fullmatch(r"[-+]?(?:[0-9]{1,20}|[1-9][0-9]{0,2}(?:[,.'\s][0-9]{3}){1,5})", text):
        raise BadInput(f"the gold should be a whole number, not {quoted(typed)}")
    return int(re.sub(r"[,.'\s]", "", text))
