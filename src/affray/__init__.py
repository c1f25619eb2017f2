"""A referee and balance lab for homebrew tabletop combat."""

from importlib import import_module
from typing import TYPE_CHECKING

from affray.errors import AffrayError

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.encounters.adventure import Adventure
    from affray.encounters.encounter import Encounter
    from affray.encounters.files import load
    from affray.engine.odds import odds
    from affray.engine.results import Odds
    from affray.lab.check import check
    from affray.lab.compare import compare, ruling_weight, stat_worth
    from affray.lab.moves import move_worth
    from affray.lab.report import report
    from affray.lab.suggest import suggest
    from affray.lab.sweep import sweep
    from affray.lab.tournament import tournament
    from affray.lab.tune import tune
    from affray.plugins.catalogue import use_rules

__all__ = [
    "Adventure",
    "AffrayError",
    "Campaign",
    "Encounter",
    "Odds",
    "check",
    "compare",
    "load",
    "move_worth",
    "odds",
    "report",
    "ruling_weight",
    "stat_worth",
    "suggest",
    "sweep",
    "tournament",
    "tune",
    "use_rules",
]

# Imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Adventure": "affray.encounters.adventure",
    "Campaign": "affray.campaign.campaign",
    "Encounter": "affray.encounters.encounter",
    "use_rules": "affray.plugins.catalogue",
    "load": "affray.encounters.files",
    "odds": "affray.engine.odds",
    "Odds": "affray.engine.results",
    "sweep": "affray.lab.sweep",
    "tune": "affray.lab.tune",
    "compare": "affray.lab.compare",
    "stat_worth": "affray.lab.compare",
    "ruling_weight": "affray.lab.compare",
    "suggest": "affray.lab.suggest",
    "tournament": "affray.lab.tournament",
    "move_worth": "affray.lab.moves",
    "check": "affray.lab.check",
    "report": "affray.lab.report",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'affray' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
