"""Choosing a system, on a page that shows one at a time."""

from affray.kit import Ruleset
from affray.plugins.catalogue import rulesets
from affray.web.tab import Tab
from affray.web.widgets import box, text


def likeliest_system(tab: Tab) -> Ruleset:
    """The campaign's, else the last fight's, else the first."""
    by_id = {ruleset.id: ruleset for ruleset in rulesets()}
    in_use = tab.campaign.bestiary.systems_in_use()
    played = [fight.ruleset for fight in reversed(tab.server.fights)]
    likeliest = [*(each for each in played if each in in_use), *in_use, *played, *by_id]
    return next(by_id[each] for each in likeliest if each in by_id)


def system_links(tab: Tab, page: str, shown: Ruleset) -> None:
    with box("nav.row").props("aria-label=Systems"):
        for ruleset in rulesets():
            link = text("a.button" + ".primary" * (ruleset is shown), ruleset.name)
            link.props.update(
                {"href": tab.link(f"{page}/{ruleset.id}"), "aria-current": str(ruleset is shown).lower()}
            )
