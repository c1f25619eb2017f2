"""What a ruleset is written with. docs/kit.md is its reference."""

from affray.errors import Illegal
from affray.kit.actions import action, use, wait
from affray.kit.choice import Choice
from affray.kit.events import Waited
from affray.kit.fight import Fight, Outcome, Phase
from affray.kit.fighter import Fighter, Side, Status
from affray.kit.forms import (
    DiceKey,
    Form,
    Modifier,
    Name,
    OneOrMore,
    Positive,
    Ranges,
    Sheet,
    Stat,
    Whole,
    changes_to,
    left_out,
    look_up,
)
from affray.kit.hand import Condition, Hand, Lasting
from affray.kit.moves import Aim, Move
from affray.kit.ruleset import Finding, LoneTest, Reading, Ruleset
from affray.kit.state import Meter, condition, meter
from affray.kit.tactics import choose_fitting_target, choose_target
from affray.kit.turns import sort_by_initiative
from affray.kit.wording import Wording, then

__all__ = [
    "Aim",
    "Choice",
    "Condition",
    "DiceKey",
    "Fight",
    "Fighter",
    "Finding",
    "Form",
    "Hand",
    "Illegal",
    "Lasting",
    "LoneTest",
    "Meter",
    "Modifier",
    "Move",
    "Name",
    "OneOrMore",
    "Outcome",
    "Phase",
    "Positive",
    "Ranges",
    "Reading",
    "Ruleset",
    "Sheet",
    "Side",
    "Stat",
    "Status",
    "Waited",
    "Whole",
    "Wording",
    "action",
    "changes_to",
    "choose_fitting_target",
    "choose_target",
    "condition",
    "left_out",
    "look_up",
    "meter",
    "sort_by_initiative",
    "then",
    "use",
    "wait",
]
