"""The fields for the scene and house rules of an encounter, an adventure or one of its steps."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from affray.encounters.forms import read_form
from affray.encounters.settings import house_rules_over, merged
from affray.kit import Form, Ruleset
from affray.spelling import fold_key, listing
from affray.web.forms import Editor
from affray.web.parts.fighter_cards import Fold


class SettingForm:
    """Edits those two of `tables` in place. What they leave out is as in `rules_under` and `scene_under`."""

    def __init__(
        self,
        ruleset: Ruleset,
        tables: dict[str, Any],
        on_change: Callable[[], None],
        kind: str,
        rules_under: Mapping[str, Any],
        scene_under: Mapping[str, Any] | None = None,
    ) -> None:
        self.ruleset, self.kind = ruleset, kind
        self.own_scene, self.own_rules = tables.setdefault("scene", {}), tables.setdefault("house_rules", {})
        self.rules_under, self.scene_under = rules_under, scene_under or {}
        self.rules = self.usual_rules = read_form(ruleset.house_rules, rules_under)
        """As they were last checked or, if they have a mistake, as they would be without its own."""
        self.in_force = dict(rules_under), dict(self.scene_under)
        """Likewise, the house rules and the scene as a file would hold them."""
        self.scene = Editor(ruleset.scene, self.own_scene, on_change, under=dict(self.scene_under))
        usual = self.usual_rules.model_dump(mode="json")
        self.fold = Fold(
            "details", partial(Editor, ruleset.house_rules, self.own_rules, on_change, under=usual)
        )

    def check(self) -> list[str]:
        """Marks each mistake, and says where they are."""

        def read_rules() -> Form:
            return read_form(ruleset.house_rules, house_rules_over(ruleset, self.rules_under, self.own_rules))

        ruleset = self.ruleset
        scene = self.scene.check(lambda: read_form(ruleset.scene, merged(self.scene_under, self.own_scene)))
        rules = self.fold.check(read_rules)
        changed = listing((fold_key(key).replace("_", " ") for key in self.own_rules), "and")
        self.fold.summary.text = f"House rules for this {self.kind}" + f": {changed}" * bool(self.own_rules)
        self.rules = rules or self.usual_rules
        self.in_force = self.rules.stated(), scene.stated() if scene else dict(self.scene_under)
        return [what for what, form in (("the scene", scene), ("the house rules", rules)) if form is None]
