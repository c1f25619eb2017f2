"""The rules as they are played in this campaign."""

from typing import Any

from nicegui import ui

from affray.encounters.forms import read_form
from affray.kit import Ruleset
from affray.plugins.catalogue import ruleset_named
from affray.plugins.manual import changes_in_force, in_words, manual, with_changes_marked
from affray.spelling import fold_key
from affray.web.controls import label_of
from affray.web.form_dialog import FormDialog
from affray.web.forms import Editor
from affray.web.live import Live, Node, node
from affray.web.parts.actions import action
from affray.web.parts.systems import likeliest_system, system_links
from affray.web.tab import Tab
from affray.web.undoing import undoable
from affray.web.widgets import box, button, panel, text


def page(tab: Tab, ruleset_id: str) -> None:
    party = tab.campaign.party
    ruleset = ruleset_named(ruleset_id) if ruleset_id else likeliest_system(tab)

    def house_rule(key: str, stated: dict[str, Any], in_force: Any) -> Node:
        reset = undoable(tab, party.reset_house_rule, ruleset, key, stated)
        return node(
            ".row.step",
            node("p.grow", node("strong", f"{label_of(key)}: "), in_words(in_force)),
            action(tab, "Reset", label_of(key), reset, read=stated),
        )

    def draw(read: tuple[str, dict[str, Any]]) -> None:
        as_printed, stated = read
        changes = changes_in_force(ruleset, stated)
        listed = [house_rule(key, stated, changes.get(fold_key(key), value)) for key, value in stated.items()]
        house_rules.show(listed or [node("p.note", "None: this campaign plays the rules as they stand.")])
        marked = with_changes_marked(as_printed, changes, _tag)
        book.content = marked.replace("**Ruling:**", '<span class="tag">our ruling</span>')

    with box(".row.heading"):
        system_links(tab, "rules", ruleset)
    with box(".builder"):
        book = ui.markdown(extras=["tables", "fenced-code-blocks", "cuddled-lists", "code-friendly"]).classes(
            "panel book"
        )
        with box("aside.stack.sticky.first"), panel("House rules"):
            house_rules = Live(".stack")
            button("Change house rules", tab.does(HouseRulesDialog, tab, ruleset))
    tab.follows(lambda campaign: (manual(ruleset), campaign.party.house_rules(ruleset)), draw)


def _tag(words: str) -> str:
    """The words may be the user's. As character references, they are text to both Markdown and HTML."""
    return f'<span class="tag best">{"".join(f"&#{ord(letter)};" for letter in words)}</span>'


class HouseRulesDialog(FormDialog[dict[str, Any]]):
    def __init__(self, tab: Tab, ruleset: Ruleset) -> None:
        self.party, self.ruleset = tab.campaign.party, ruleset
        super().__init__(tab, f"House rules for {ruleset.name}", self.read_again())

    def as_table(self, subject: dict[str, Any]) -> dict[str, Any]:
        return subject

    def read_again(self) -> dict[str, Any]:
        return self.party.house_rules(self.ruleset)

    def fill(self) -> None:
        text("p.note", "They hold for every fight that starts from now on. An empty field keeps its default.")
        self.editor = Editor(self.ruleset.house_rules, self.table, self.on_change)

    def check(self) -> None:
        self.editor.check(lambda: read_form(self.ruleset.house_rules, self.table))

    def save(self) -> str:
        return self.party.set_house_rules(self.ruleset, self.table, read=self.subject)
