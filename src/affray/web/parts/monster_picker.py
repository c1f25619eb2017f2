"""Choosing a monster from the bestiary by typing part of its name, tags or notes."""

from collections.abc import Callable

from affray.campaign.monsters import Monster
from affray.kit import Ruleset
from affray.plugins.manual import in_brief
from affray.web.live import Live, node
from affray.web.tab import Tab
from affray.web.widgets import box, field

MOST_SHOWN = 8


def monster_picker(tab: Tab, ruleset: Ruleset, on_pick: Callable[[Monster], object]) -> None:
    """`on_pick` is called as a press is. Enter picks the first that is shown."""

    async def pick_the_first() -> object:
        typed = search.value.strip()
        found = await tab.server.access.apart(lambda campaign: campaign.bestiary.search(ruleset, typed))
        return await tab.server.change(lambda: on_pick(found[0])) if typed and found else None

    def show(monsters: list[Monster]) -> None:
        choices = [
            node(
                "button.button",
                monster.name,
                key=monster.name,
                does=tab.does(on_pick, monster),
                title=in_brief(monster.sheet),
                aria_label=f"Add {monster.name}",
            )
            for monster in monsters[:MOST_SHOWN]
        ]
        rest = len(monsters) - MOST_SHOWN
        note = f"and {rest:,} more" if rest > 0 else "" if monsters else "No monster matches."
        shown.show([*choices, node("span.note", note)])

    with box(".stack.picker.own-enter"):
        search = field(
            "Find a monster", on_enter=tab.does(pick_the_first), placeholder="by name, tag or note"
        )
        look = tab.reads_apart(lambda campaign: campaign.bestiary.search(ruleset, search.value or ""), show)
        search.on_value_change(look)
        shown = Live(".row")
    look()
