"""UbberRPG, a d6 combat system. rules.md is its rule book."""

from pathlib import Path

from affray.kit import Ruleset

from . import actions, ailments, rounds, wording
from .checks import READINGS, checks
from .hand import HAND
from .state import Action, Fight
from .stealth import STEALTH_TEST
from .tactics import standard_tactics

RULESET = Ruleset(
    id="ubber",
    name="UbberRPG",
    credit="A d6 combat system by Ubberific, published as a work in progress.",
    rule_book=Path(__file__).with_name("rules.md"),
    samples=Path(__file__).with_name("samples"),
    fight=Fight,
    action=Action,
    arrive=rounds.arrive,
    initiative=rounds.initiative,
    begin_round=rounds.begin_round,
    begin_turn=rounds.begin_turn,
    moves=actions.moves,
    refusal=actions.refusal,
    act=actions.act,
    end_turn=ailments.count_charm_down,
    forget=rounds.forget,
    tactics=standard_tactics,
    wording=wording.WORDING,
    hand=HAND,
    conditions=wording.conditions,
    meters=wording.meters,
    is_hidden=lambda fighter: fighter.hidden,
    lone_tests={"stealth": STEALTH_TEST},
    checks=checks,
    readings=READINGS,
)
