"""The party: sheets, the purse, rest, and past fights."""

from collections.abc import Callable
from functools import partial
from typing import Any

from affray.campaign.changes import Step
from affray.campaign.heroes import Hero
from affray.campaign.party import Party, read_gold
from affray.encounters.reading import ENCOUNTER_ONLY_KEYS, read_sheet
from affray.errors import BadInput
from affray.kit import Ruleset, Sheet, Side
from affray.plugins.catalogue import ruleset_named, rulesets
from affray.rosters.reading import Into
from affray.web.controls import as_typed, mark, read_typed
from affray.web.form_dialog import FormDialog
from affray.web.forms import Editor
from affray.web.live import Live, Node, node
from affray.web.pages import roster
from affray.web.pages.encounters import fight_card
from affray.web.pages.seat import health_gauge, sheet_node
from affray.web.parts.actions import action
from affray.web.parts.files import upload_button
from affray.web.parts.log import log_lines
from affray.web.tab import Tab
from affray.web.undoing import undoable
from affray.web.widgets import box, button, field, panel, text


def page(tab: Tab, _: str) -> None:
    party = tab.campaign.party

    def change_purse(sign: int) -> str:
        amount = read_gold(gold.value)
        told = party.gain(amount if sign > 0 else -abs(amount), reason.value)
        gold.value = reason.value = ""
        return told

    def step(label: str, next_step: Step | None, take: Callable[[Party, Step | None], object]) -> Node | None:
        """It may be that of a whole list of monsters."""
        does = partial(tab.server.access.apart, lambda campaign: take(campaign.party, next_step))
        return next_step and node(
            ".row.step",
            action(tab, label, next_step.told, does, "", read=next_step.entry),
            node("span.note", next_step.told),
        )

    def draw() -> None:
        empty = node("p.note", "No heroes yet. Add one, or fight a sample and enrol its heroes when it ends.")
        heroes.show([hero_card(tab, hero) for hero in party.heroes()] or [empty])
        purse.show([node("p.headline", node("strong", f"{party.purse:,}"), " gold")])
        changes.show(log_lines(party.log(last=8)))
        steps.show(
            [step("Undo", party.next_to_undo(), Party.undo), step("Redo", party.next_to_redo(), Party.redo)]
        )
        finished = [fight_card(tab, fight) for fight in reversed(tab.server.fights) if fight.outcome]
        past.show(finished or [node("p.note", "None yet.")])

    with box(".row.heading"):
        text("h1.grow", "The party")
        button("Rest everyone", tab.does(party.rest))
        for ruleset in rulesets():
            button(f"New {ruleset.name} hero", tab.does(HeroDialog, tab, ruleset, None))
        upload_button(tab, "Import a list", partial(roster.open_list, tab, into=Into.PARTY))
    with box(".builder"):
        with box(".stack"):
            heroes = Live(".cards")
            text("h2.title", "Past fights")
            past = Live(".cards")
        with box("aside.stack"):
            with panel("Purse"):
                purse, gain = Live(role="status"), tab.does(change_purse, 1)
                with box(".row"):
                    gold = field("Gold", on_enter=gain).classes("narrow")
                    reason = field("For", on_enter=gain).classes("grow")
                with box(".row"):
                    button("Gain", gain, "primary")
                    button("Spend", tab.does(change_purse, -1))
                    text("span.note", "Enter gains; −30 spends.")
            with panel("Between fights"):
                changes = Live(role="log")
                steps = Live(".stack")
    tab.draws(draw)


def hero_card(tab: Tab, hero: Hero) -> Node:
    def offer(label: str, does: Callable[[], object]) -> Node:
        return action(tab, label, hero.name, does, read=vars(hero), disabled=bool(hero.fight))

    party = tab.campaign.party
    sheet, problem = party.sheet_to_show(hero)
    system = {ruleset.id: ruleset.name for ruleset in rulesets()}
    return node(
        ".card.heroes",
        node("h3", hero.name),
        node(
            "p.eyebrow",
            node("span.system", system.get(hero.ruleset, hero.ruleset)),
            f" · {hero.why_it_sits_out or 'ready'}",
        ),
        node("p.mistake", problem),
        health_gauge(party, hero, sheet),
        node(".grow", sheet_node(_worth_showing(sheet))),
        node(
            ".row.actions",
            offer("Rest", partial(party.rest, [hero])),
            offer("Edit", lambda: HeroDialog(tab, ruleset_named(hero.ruleset), hero)),
            offer("Copy", partial(party.copy, hero)),
            offer("Call back" if hero.benched else "Bench", partial(party.bench, [hero], not hero.benched)),
            offer("Remove", undoable(tab, party.remove, hero)),
        ),
    )


def _worth_showing(sheet: Sheet) -> dict[str, Any]:
    """What it states, and its system's own numbers, such as a level, even at their defaults."""
    stated = sheet.stated()
    return {
        key: value
        for key, value in sheet.model_dump(mode="json").items()
        if key in stated or (type(value) is int and key not in Sheet.model_fields)
    }


class HeroDialog(FormDialog[Hero | None]):
    """As in a fight, a hero's HP is what it has left, and its sheet has the maximum."""

    def __init__(self, tab: Tab, ruleset: Ruleset, hero: Hero | None) -> None:
        self.party, self.ruleset = tab.campaign.party, ruleset
        super().__init__(tab, hero.name if hero else f"New {ruleset.name} hero", hero)

    def as_table(self, subject: Hero | None) -> dict[str, Any]:
        return {"sheet": subject.sheet if subject else {"name": "Hero"}}

    def read_again(self) -> Hero | None:
        for hero in self.party.heroes():
            if self.subject and hero.key == self.subject.key:
                return hero
        raise BadInput(f"{self.title} has been renamed, or has left the party")

    def fill(self) -> None:
        def set_left() -> None:
            self.table.pop("left", None)
            if typed := self.left.value.strip():
                self.table["left"] = read_typed(typed)
            self.on_change()

        health, most = ("Health", "Max health") if self.ruleset.wounds else ("HP", "Max HP")
        if self.subject:
            with box(".row"):
                self.left = field(health, as_typed(self.table.get("left")), on_change=set_left).classes(
                    "hp-left"
                )
                self.left.without_auto_validation()
                self.out_of = text("span.note")
        labels = {"hp": most if self.subject else health}
        self.editor = Editor(
            self.ruleset.sheet, self.table["sheet"], self.on_change, ENCOUNTER_ONLY_KEYS, labels=labels
        )

    def check(self) -> None:
        rules, left = self.party.rules(self.ruleset), self.table.get("left")
        sheet = self.editor.check(
            lambda: read_sheet(self.ruleset, rules, Side.HEROES, self.table["sheet"]), rules
        )
        if self.subject and isinstance(sheet, Sheet):
            self.left.props["placeholder"] = str(self.subject.hp_out_of(sheet.hp))
            fits = left is None or left in range(sheet.hp + 1)
            wounds = fits and self.party.wounds_in_words(self.subject, left, sheet)
            self.out_of.text = f"left, out of {sheet.hp}" + f": {wounds}" * bool(wounds)
            mark(self.left, {} if fits else {(): f"should be from 0 to {sheet.hp}"})

    def save(self) -> str:
        if self.subject is None:
            return self.party.add(self.ruleset, [self.table["sheet"]])
        return self.party.rewrite(self.subject, self.table["sheet"], self.table.get("left"))
