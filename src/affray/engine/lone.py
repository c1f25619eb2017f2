"""A ruleset's lone tests: rolled once, with the exact chance beside the result."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from affray.dice.stream import Stream
from affray.encounters.forms import read_form
from affray.encounters.reading import Outline, read_outline
from affray.engine.runner import each_branch
from affray.kit import LoneTest, Ruleset
from affray.referee.runner import DiceSource, Referee
from affray.referee.steps import new_game
from affray.referee.view import Line, lines_of


class LoneResult(NamedTuple):
    succeeded: bool
    chance: float
    lines: list[Line]


def roll_lone_test(
    ruleset: Ruleset,
    test: LoneTest,
    given: Mapping[str, Any],
    house_rules: Mapping[str, Any],
    stream: Stream,
    typed: Sequence[str] | None = None,
) -> LoneResult:
    stage = test.stage(read_form(test.form, given))
    encounter = read_outline(ruleset, Outline(house_rules=dict(house_rules), **stage))
    branches = each_branch(lambda runner: test.roll(encounter.new_fight(runner)))
    chance = sum(chance for chance, succeeded in branches if succeeded)
    referee = Referee(new_game(encounter), DiceSource(stream, offered=typed))
    succeeded = test.roll(referee.game.fight)
    referee.close_offer()
    return LoneResult(succeeded, chance, lines_of(referee.sentences))
