import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from support import affray as command
from support import seppia


def test_a_pick_that_cannot_be_is_refused_before_any_heroes_are_looked_for():
    assert "at most 3 are made" in command("suggest", "--pick", 5, status=2)


def test_moves_of_an_adventure_are_refused_before_any_odds_are_worked_out(monkeypatch):
    monkeypatch.setattr("affray.lab.executor.work_out", None)
    tables = seppia()
    tables["steps"] = [{"enemies": tables.pop("enemies")}]
    with pytest.raises(BadInput, match="moves are weighed in a single encounter"):
        affray.move_worth(read_encounter(tables))
