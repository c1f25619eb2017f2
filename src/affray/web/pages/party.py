"""The party: sheets, the purse, rest, and past fights."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

from affray.campaign.heroes import Hero
from affray.encounters.reading import read_sheet
from affray.errors import BadInput
from affray.kit import Ruleset, Side
from affray.plugins.catalogue import ruleset_named, rulesets
from affray.web.forms import Editor
from affray.web.live import Live, Node, node
from affray.web.pages.encounters import fight_card
from affray.web.pages.seat import sheet_node
from affray.web.parts.log import log_lines
from affray.web.parts.order import gauge
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, field, panel, text


def page(tab: Tab, _: str) -> None:
    party = tab.campaign.party

    def card(hero: Hero) -> Node:
        def action(label: str, does: Callable[[], object]) -> Node:
            about = f"{label}: {hero.name}"
            return node(
                "button.button.quiet",
                label,
                key=about,
                does=tab.does(does),
                aria_label=about,
                disabled=bool(hero.fight),
            )

        sheet, problem = party.sheet_to_show(hero)
        hp = hero.hp_out_of(sheet.hp)
        return node(
            ".card.heroes",
            node("h3", hero.name),
            node("p.eyebrow", f"{hero.ruleset} · {hero.why_it_sits_out or 'ready'}"),
            node("p.mistake", problem),
            gauge("HP", f"{hp}/{sheet.hp}", hp / sheet.hp, "health"),
            node(
                ".grow",
                sheet_node(
                    {key: value for key, value in sheet.model_dump(mode="json").items() if key in hero.sheet}
                ),
            ),
            node(
                ".row",
                action("Rest", partial(party.rest, [hero.name])),
                action("Edit", lambda: edit(tab, ruleset_named(hero.ruleset), hero)),
                action(
                    "Call back" if hero.benched else "Bench",
                    partial(party.bench, [hero.name], not hero.benched),
                ),
                action("Remove", partial(party.remove, hero.name)),
            ),
        )

    def change_purse(sign: int) -> str:
        if not gold.value.strip().isdecimal() or len(gold.value) > 20:
            raise BadInput("give the gold as a whole number")
        told = party.gain(sign * int(gold.value), reason.value)
        gold.value = reason.value = ""
        return told

    def draw() -> None:
        empty = node("p.note", "No heroes yet. Add one, or fight a sample and enrol its heroes when it ends.")
        heroes.show([card(hero) for hero in party.heroes()] or [empty])
        purse.show([node("p.headline", node("strong", f"{party.purse:,}"), " gold")])
        changes.show(log_lines(party.history.lines(last=8)))
        finished = [fight_card(tab, fight) for fight in reversed(tab.server.fights) if fight.outcome]
        past.show(finished or [node("p.note", "None yet.")])

    with box(".row.heading"):
        text("h1.grow", "The party")
        button("Rest everyone", tab.does(party.rest))
        for ruleset in rulesets():
            button(f"New {ruleset.name} hero", tab.does(edit, tab, ruleset, None))
    with box(".builder"):
        with box(".stack"):
            heroes = Live(".cards")
            text("h2.title", "Past fights")
            past = Live(".cards")
        with box("aside.stack"):
            with panel("Purse"):
                purse = Live(role="status")
                with box(".row"):
                    gold = field("Gold").props("inputmode=numeric").classes("narrow")
                    reason = field("For").classes("grow")
                with box(".row"):
                    button("Spend", tab.does(change_purse, -1))
                    button("Gain", tab.does(change_purse, 1))
            with panel("Between fights"):
                changes = Live(role="log")
                with box(".row"):
                    button("Undo", tab.does(party.undo))
                    button("Redo", tab.does(party.redo))
    tab.draws(draw)


def edit(tab: Tab, ruleset: Ruleset, hero: Hero | None) -> None:
    party = tab.campaign.party
    sheet: dict[str, Any] = deepcopy(hero.sheet) if hero else {"name": "Hero"}

    def check() -> None:
        rules = party.rules(ruleset)
        editor.check(lambda: read_sheet(ruleset, rules, Side.HEROES, sheet), rules)

    def save() -> str | None:
        if not opened.value:
            return None
        told = party.rewrite(hero, sheet) if hero else party.add(ruleset, [sheet])
        opened.close()
        return told

    with dialog(hero.name if hero else f"New {ruleset.name} hero", "broad") as opened:
        editor = Editor(ruleset.sheet, sheet, tab.reads(check), leave_out=("count", "secret"))
        check()
        button("Save", tab.does(save), "primary")
