"""The GM's hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from affray.encounters.reading import ENCOUNTER_ONLY_KEYS, FROM, name_in_bestiary, read_sheet
from affray.errors import Ambiguous, BadInput, Illegal, Stale
from affray.kit import Fighter, Sheet, Side
from affray.kit.forms import fold_keys
from affray.play.fight import Command, FightInPlay, Result
from affray.play.seats import GM, Seat
from affray.referee import hand, steps
from affray.referee.hand.arrivals import hero_who_left, heroes_who_left, like_its_kind
from affray.referee.hand.fighters import NOT_STATS as NOT_STATS
from affray.referee.view import View
from affray.spelling import fold_name, listing, quoted


@dataclass(frozen=True)
class Edit(Command):
    """`name` is `end`, or one of `referee.hand`, whose function says what the `details` are."""

    name: str
    details: Mapping[str, Any] = field(default_factory=dict)
    read: View | None = None
    """What a form showed. The edit is refused if what it rests on has changed since, but not for other play."""

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        assert self.name in (*hand.__all__, "end")
        if self.read:
            (what, then), (_, now) = self._rests_on(self.read), self._rests_on(fight.view(GM).view)
            if then != now:
                raise Stale(f"{what} changed while this was open, so it was not done: look again first")
        if self.name == "end" and fight.needs:
            return Result(fight.saved.abandon())
        return Result(fight.saved.do(steps.Command(self.name, dict(self.details))))

    def _rests_on(self, view: View) -> tuple[str, object]:
        names = [fighter.name for fighter in view.fighters]
        match self.name:
            case "narrate":
                return "", None
            case "set_scene":
                return "the scene", view.scene
            case "surprise" | "improvise":
                return "the turn", (view.round, view.turn)
            case "move":
                return "the order", names
            case "add" | "rejoin" | "reveal" | "schedule" | "call_off":
                return "who is in the fight", (sorted(names), view.secret, view.to_come)
            case "end":
                return "the fight", (view.round, view.fighters, view.secret)
        who = [who] if isinstance(who := self.details["who"], str) else who
        named = [one for one in view.fighters if one.name in who]
        return listing(who, "or"), {one.name: replace(one, initiative=None, tie_break=None) for one in named}


@dataclass(frozen=True)
class Abandon(Command):
    """End the fight without running any of its rules."""

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        return Result(fight.saved.abandon())


@dataclass(frozen=True)
class AddFighter(Command):
    """A name alone means somebody known: a hero who left, one of the party, a kind that is there, or a monster."""

    sheet: Mapping[str, Any]
    side: Side | None = None
    """Left out, a hero that is known joins the heroes, and anyone else the enemies."""
    hidden: bool = False
    read: View | None = None

    def carry_out(self, fight: FightInPlay, seat: Seat) -> Result:
        fight.saved.require_playable()
        return self._as_edit(fight).carry_out(fight, seat)

    def preview(self, fight: FightInPlay) -> Sheet:
        """Of just the fighter that would be added."""
        game, details = fight.saved.game, self._as_edit(fight).details
        if "who" in details and (hero := hero_who_left(game, details["who"])):
            return hero.sheet
        return read_sheet(game.ruleset, game.fight.rules, Side.named(details["side"]), details["sheet"])

    def _as_edit(self, fight: FightInPlay) -> Edit:
        game, table, side = fight.saved.game, fold_keys(self.sheet), self.side or Side.ENEMIES
        name, is_name_alone = str(table.get("name", "")), table.keys() == {"name"}
        if self.side is Side.HEROES or (self.side is None and is_name_alone):
            if hero := hero_who_left(game, name):
                if not is_name_alone:
                    raise Illegal(
                        f"{hero.name} comes back as it left: give its name alone, and change it afterwards"
                    )
                return Edit("rejoin", {"who": hero.name, "hidden": self.hidden}, self.read)
            if is_name_alone and (joining := fight.campaign.party.reinforcement(game, name)):
                return Edit("add", {"side": "heroes", "hidden": self.hidden, **joining}, self.read)
        if name_in_bestiary(game.ruleset, table):
            table = fight.campaign.bestiary.written_out(game.ruleset, table)
        elif (like := like_its_kind(game, side, table)) != table:
            table = like
        elif is_name_alone:
            table = _stranger(fight, side, name)
        elif side is Side.ENEMIES:
            table = _like_the_monster(fight, name, table)
        return Edit("add", {"sheet": table, "side": side.key, "hidden": self.hidden}, self.read)


def known_newcomers(fight: FightInPlay) -> dict[str, AddFighter]:
    """Those who can be added with no more said, by how a list would offer them."""
    game, party = fight.saved.game, fight.campaign.party
    kinds = (enemy.sheet.name for enemy in game.fight.enemies if not enemy.is_in_reserve)
    free = [
        hero
        for hero in party.heroes()
        if game.party and not hero.why_it_sits_out and hero.ruleset == game.ruleset.id
    ]
    return (
        {f"Another {kind}": AddFighter({"name": kind}, Side.ENEMIES) for kind in kinds}
        | {f"{hero.name}, again": AddFighter({"name": hero.name}) for hero in heroes_who_left(game)}
        | {f"{hero.name}, of the party": AddFighter({"name": hero.name}) for hero in free}
    )


def stated_sheet(fight: FightInPlay, name: str) -> dict[str, Any]:
    """A fighter's, as it would be written in a file, without the keys that no edit can change."""
    return {key: value for key, value in _named(fight, name).sheet.stated().items() if key not in NOT_STATS}


def read_as_sheet_of(fight: FightInPlay, name: str, table: Mapping[str, Any]) -> Sheet:
    fighter = _named(fight, name)
    return read_sheet(fight.ruleset, fight.house_rules, fighter.side, {**table, "name": fighter.sheet.name})


def conditions_on(fight: FightInPlay, name: str) -> dict[str, bool]:
    """Each that the GM can give, and whether the fighter has it."""
    return {
        what: condition.has(_named(fight, name)) for what, condition in fight.ruleset.hand.conditions.items()
    }


def _named(fight: FightInPlay, name: str) -> Fighter:
    fighters: dict[str, Fighter] = {fighter.name: fighter for fighter in fight.saved.game.fight.fighters}
    if name not in fighters:
        raise Stale(f"{name} is no longer in the fight")
    return fighters[name]


def _like_the_monster(fight: FightInPlay, name: str, table: dict[str, Any]) -> dict[str, Any]:
    """A sheet of one's own making takes nothing from a sample's enemy that happens to have its name."""
    ruleset, bestiary = fight.ruleset, fight.campaign.bestiary
    gives_a_stat = table.keys() - {"name", *ENCOUNTER_ONLY_KEYS}
    for monster in bestiary.own(ruleset) if gives_a_stat else bestiary.monsters(ruleset):
        if monster.folded_name == fold_name(name):
            return bestiary.written_out(ruleset, table | {FROM: monster.name, "name": monster.sheet["name"]})
    return table


def _stranger(fight: FightInPlay, side: Side, name: str) -> dict[str, Any]:
    """A monster of that name, or else a fighter of all defaults, unless the name looks like a slip."""
    game, campaign = fight.saved.game, fight.campaign
    monsters = campaign.bestiary.monsters(game.ruleset) if side is Side.ENEMIES else []
    if any(fold_name(name) == fold_name(sheet.name) for sheet in game.secret):
        raise Illegal(f"{name} is waiting in secret: reveal it, or give a sheet for another")
    if any(fold_name(name) in (fold_name(one.name), fold_name(one.sheet["name"])) for one in monsters):
        return campaign.bestiary.named(game.ruleset, name).sheet
    here = [fighter.sheet.name for fighter in game.fight.fighters if not fighter.is_in_reserve] + [
        hero.name for hero in campaign.party.heroes()
    ]
    for known in (here, [monster.name for monster in monsters]):
        by_fold = {fold_name(other): other for other in known if fold_name(other) != fold_name(name)}
        if close := get_close_matches(fold_name(name), by_fold, n=1, cutoff=0.75):
            raise Ambiguous(
                f"nobody is called {quoted(name)}: did you mean {by_fold[close[0]]}? "
                "For someone new, give a key of its sheet too, such as hp"
            )
    if not name.strip():
        raise BadInput("give the fighter a name")
    return {"name": name}
