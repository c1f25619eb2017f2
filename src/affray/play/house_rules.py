"""How a fight's own house rules differ from its campaign's."""

from affray.campaign.party import Party
from affray.errors import BadInput
from affray.kit import Form, Ruleset
from affray.plugins.manual import as_toml


def differences_from_usual(party: Party, ruleset: Ruleset, rules: Form) -> list[str]:
    try:
        usual = party.rules(ruleset).model_dump(mode="json")
    except BadInput:
        return []
    return [
        key if isinstance(value, dict) else f"{key} = {as_toml(value)} (elsewhere {as_toml(usual[key])})"
        for key, value in rules.model_dump(mode="json").items()
        if value != usual[key]
    ]
