"""What a ruleset is written with. docs/kit.md is its reference."""

from affray.errors import Illegal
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
from affray.kit.ruleset import Aim, Finding, LoneTest, Meter, Move, Reading, Ruleset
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
    "changes_to",
    "choose_fitting_target",
    "choose_target",
    "left_out",
    "look_up",
    "sort_by_initiative",
    "then",
]
