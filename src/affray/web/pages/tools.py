"""The dice tray, and copying a fight for a forum."""

from typing import Any

from nicegui import ui

from affray.campaign.campaign import Campaign
from affray.chances import percent
from affray.dice.notation import parse
from affray.dice.stream import fresh_seed, seeded
from affray.dice.throw import Throw
from affray.encounters.forms import read_form
from affray.engine.lone import roll_lone_test
from affray.errors import Illegal
from affray.kit import LoneTest, Ruleset
from affray.play.fight import FightInPlay, opened_in
from affray.play.posts import Part, Post, mark_posted, write_post
from affray.play.seats import GM
from affray.plugins.catalogue import lone_tests
from affray.referee.export import FORMATS
from affray.web.forms import Editor
from affray.web.live import Live, node
from affray.web.parts.log import faces, log_lines
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, field, menu, text

COMMON_DICE = ("d6", "2d6", "d10", "d20", "d00")
DICE_DRAWN = 40
# A page on plain http has no clipboard API, so the text is selected and copied the old way.
COPY = "() => { document.querySelector('.post textarea').select(); document.execCommand('copy'); emit() }"


def dice_tray(tab: Tab) -> None:
    def roll(notation: str) -> None:
        rolled = Throw(parse(notation)).finish(seeded(fresh_seed()))
        total = node(
            "p.headline",
            node("strong", str(rolled.total)),
            node("span.dice", faces(rolled, DICE_DRAWN), aria_hidden="true"),
        )
        result.show([total, node("p.note", f"{notation}: {rolled}")])

    with dialog("Dice tray"):
        roll_typed = tab.does(lambda: roll(notation.value))
        with box(".row"):
            notation = (
                field("Dice", on_enter=roll_typed, placeholder="4d6k3+2").props("autofocus").classes("grow")
            )
            button("Roll", roll_typed, "primary")
        with box(".row"):
            for dice in COMMON_DICE:
                button(dice, tab.does(roll, dice))
        result = Live(role="status")
        for name, (ruleset, test) in lone_tests().items():
            _lone_test(tab, name, ruleset, test)


def _lone_test(tab: Tab, name: str, ruleset: Ruleset, test: LoneTest) -> None:
    given: dict[str, Any] = {}

    def show(with_roll: bool = False) -> None:
        if editor.check(lambda: read_form(test.form, given)) is None:
            result.show([])
            return
        rules = tab.campaign.party.house_rules(ruleset)
        tested = roll_lone_test(ruleset, test, given, rules, seeded(fresh_seed()))
        chance = node("p", f"The chance that {test.success}: {percent(tested.chance)}.")
        result.show([chance, *log_lines(tested.lines if with_roll else [])])

    text("h3", f"{ruleset.name}'s {name} test")
    editor = Editor(test.form, given, tab.reads(show))
    button(f"Roll {name}", tab.does(show, True))
    result = Live(role="status")


def copy_for_forum(tab: Tab, fight: FightInPlay) -> None:
    post = Post("", [])

    def choices() -> tuple[Part, str, bool]:
        chosen = (part.value, part.value) if isinstance(part.value, int) else part.value
        return chosen, style.value, everything.value

    def read(campaign: Campaign) -> tuple[object, Post]:
        return (chosen := choices()), write_post(opened_in(campaign, fight), *chosen)

    def show(written: tuple[object, Post]) -> None:
        nonlocal post
        if written[0] == choices():
            post, entry.value = written[1], written[1].text

    def write() -> None:
        """Meanwhile there is nothing to copy, least of all secrets that have just been turned off."""
        show((choices(), Post("", [])))
        read_again()

    async def mark() -> str:
        if not (shown := post).text:
            raise Illegal("the post is still being written")
        await tab.server.access.apart(lambda campaign: mark_posted(opened_in(campaign, fight), shown))
        return "Marked as posted. Whatever is not in this text will be in the next post."

    read_again = tab.reads_apart(read, show)
    present = fight.view(GM).view.round
    parts: dict[str | int, str] = {"new": "New since the last post", "all": "The whole fight"}
    parts |= {number: f"Round {number}" for number in range(present, max(0, present - 50), -1)}
    with dialog("Copy for a forum", "broad"):
        with box(".row"):
            style = menu("Format", list(FORMATS), "markdown", on_change=write).classes("grow")
            part = menu("Part", parts, "new", on_change=write).classes("grow")
            everything = ui.checkbox("With what players may not see", on_change=write)
        entry = field("The post").props("type=textarea readonly rows=12").classes("post")
        with box(".row"):
            text("button.button.primary", "Copy").on("click", lambda: ui.notify("Copied."), js_handler=COPY)
            button("Mark as posted", tab.does(mark))
        write()
