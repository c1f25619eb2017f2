"""A referee and balance lab for homebrew tabletop combat."""

from importlib import import_module
from typing import TYPE_CHECKING

from affray.errors import AffrayError

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.encounters.encounter import Encounter
    from affray.encounters.files import load
    from affray.lab.odds import odds
    from affray.lab.results import Odds

__all__ = ["AffrayError", "Campaign", "Encounter", "Odds", "load", "odds"]

# Imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Campaign": "affray.campaign.campaign",
    "Encounter": "affray.encounters.encounter",
    "load": "affray.encounters.files",
    "odds": "affray.lab.odds",
    "Odds": "affray.lab.results",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'affray' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
