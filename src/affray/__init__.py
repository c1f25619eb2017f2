"""A referee and balance lab for homebrew tabletop combat."""

from importlib import import_module
from typing import TYPE_CHECKING

from affray.errors import AffrayError

if TYPE_CHECKING:
    from affray.balance.check import check
    from affray.balance.compare import compare, ruling_weight, stat_worth
    from affray.balance.report import report
    from affray.balance.sweep import sweep
    from affray.balance.tune import tune
    from affray.campaign.campaign import Campaign
    from affray.encounters.catalogue import use_rules
    from affray.encounters.encounter import Encounter
    from affray.encounters.files import load
    from affray.lab.odds import odds
    from affray.lab.results import Odds

__all__ = [
    "AffrayError",
    "Campaign",
    "Encounter",
    "Odds",
    "check",
    "compare",
    "load",
    "odds",
    "report",
    "ruling_weight",
    "stat_worth",
    "sweep",
    "tune",
    "use_rules",
]

# Imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Campaign": "affray.campaign.campaign",
    "Encounter": "affray.encounters.encounter",
    "use_rules": "affray.encounters.catalogue",
    "load": "affray.encounters.files",
    "odds": "affray.lab.odds",
    "Odds": "affray.lab.results",
    "sweep": "affray.balance.sweep",
    "tune": "affray.balance.tune",
    "compare": "affray.balance.compare",
    "stat_worth": "affray.balance.compare",
    "ruling_weight": "affray.balance.compare",
    "check": "affray.balance.check",
    "report": "affray.balance.report",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'affray' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
