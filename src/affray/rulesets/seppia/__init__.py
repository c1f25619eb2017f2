"""Seppia, a percentile combat system. rules.md is its rule book."""

from pathlib import Path

from affray.kit import Ruleset

from . import combat
from .checks import READINGS, checks
from .rewards import reward
from .state import Action, Fight
from .tactics import standard_tactics
from .wording import WORDING

RULESET = Ruleset(
    id="seppia",
    name="Seppia",
    credit="A percentile combat system by TessyFloof (2012).",
    rule_book=Path(__file__).with_name("rules.md"),
    samples=Path(__file__).with_name("samples"),
    fight=Fight,
    action=Action,
    initiative=combat.initiative,
    moves=combat.moves,
    act=combat.act,
    tactics=standard_tactics,
    reward=reward,
    wording=WORDING,
    checks=checks,
    readings=READINGS,
)
