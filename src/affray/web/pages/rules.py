"""The rules as they are played in this campaign."""

from copy import deepcopy

from nicegui import ui

from affray.encounters.reading import read_form
from affray.kit import Ruleset
from affray.plugins.catalogue import ruleset_ids, ruleset_named, rulesets
from affray.plugins.manual import as_toml, manual
from affray.web.forms import Editor
from affray.web.live import Live, node
from affray.web.tab import Tab
from affray.web.widgets import box, button, dialog, panel, text


def page(tab: Tab, ruleset_id: str) -> None:
    party, fights = tab.campaign.party, tab.server.fights
    last_played = [fight.ruleset for fight in fights if fight.ruleset in ruleset_ids()][-1:]
    ruleset = ruleset_named(ruleset_id or [*last_played, rulesets()[0].id][0])

    def draw() -> None:
        changed = party.house_rules(ruleset)
        listed = [node("p", node("code", f"{key} = {as_toml(value)}")) for key, value in changed.items()]
        house_rules.show(listed or [node("p.note", "None: this campaign plays the rules as they stand.")])
        # Only the ruleset's own text and key names are read as Markdown, never a value of the user's.
        marked = manual(ruleset).replace("**Ruling:**", '<span class="tag">our ruling</span>')
        for key in changed.keys() & ruleset.house_rules.field_names().keys():
            marked = marked.replace(f"`{key}`", f'`{key}` <span class="tag best">house rule</span>')
        book.content = marked

    with box("nav.row.heading").props("aria-label=Systems"):
        for other in rulesets():
            link = text("a.button" + ".primary" * (other is ruleset), other.name)
            link.props.update(
                {"href": tab.link(f"rules/{other.id}"), "aria-current": str(other is ruleset).lower()}
            )
    with box(".builder"):
        book = ui.markdown(extras=["tables", "fenced-code-blocks", "cuddled-lists", "code-friendly"]).classes(
            "panel book"
        )
        with box("aside.stack.sticky.first"), panel("House rules"):
            house_rules = Live()
            button("Change house rules", tab.does(edit, tab, ruleset))
    tab.draws(draw)


def edit(tab: Tab, ruleset: Ruleset) -> None:
    party = tab.campaign.party
    table = deepcopy(party.house_rules(ruleset))

    def save() -> str:
        told = party.set_house_rules(ruleset, table)
        opened.close()
        return told

    with dialog(f"House rules for {ruleset.name}", "broad") as opened:
        text("p.note", "They hold for every fight that starts from now on. An empty field keeps its default.")
        editor: Editor = Editor(
            ruleset.house_rules, table, lambda: editor.check(lambda: read_form(ruleset.house_rules, table))
        )
        button("Save", tab.does(save), "primary")
