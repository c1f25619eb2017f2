import pytest

from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.play.edits import Edit
from affray.play.forecast import odds_from, position_of
from affray.play.seats import GM
from support import seppia, source


def test_the_odds_follow_a_move_in_the_order_through_every_round(play):
    def victory(fight):
        return odds_from(position_of(fight), Effort(method="exact"), 1, Job()).odds.outcomes["victory"]

    slower, faster = (
        play.start(source(seppia([{"hp": 12}], [{"hp": 25, "speed": speed}]))) for speed in (9, 11)
    )
    unmoved = victory(slower)
    slower.do(GM, Edit("move", {"who": "Guard", "where": "first"}))
    assert victory(slower) == pytest.approx(victory(faster))
    assert victory(slower) < unmoved - 0.01
