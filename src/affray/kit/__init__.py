"""What a ruleset is written with."""

from affray.errors import Illegal
from affray.kit.choice import Choice
from affray.kit.fight import Fight, Fighter, Outcome, Phase, Side, Status
from affray.kit.forms import (
    DiceKey,
    Form,
    Modifier,
    Name,
    Positive,
    Ranges,
    Sheet,
    Stat,
    Whole,
    changes_to,
    look_up,
)
from affray.kit.hand import Condition, Hand
from affray.kit.ruleset import Aim, Finding, LoneTest, Meter, Move, Reading, Ruleset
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
    "LoneTest",
    "Meter",
    "Modifier",
    "Move",
    "Name",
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
    "Whole",
    "Wording",
    "changes_to",
    "look_up",
    "then",
]
