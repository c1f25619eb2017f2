import affray
from affray.encounters.reading import read_encounter
from affray.engine.job import Job
from affray.lab.turn_counts import FEWEST_FIGHTS, MOST_FIGHTS, count_turns
from support import seppia, ubber


def test_very_many_stats_share_a_budget_unless_a_number_of_fights_is_asked_for(monkeypatch):
    monkeypatch.setattr("affray.lab.executor.TURNS_AFFORDED", 1)
    duel = read_encounter(seppia([{"hp": 9}], [{"hp": 9}]))
    for asked, played in ((None, 2_000), (2_500, 2_500)):
        found = affray.stat_worth(duel, method="simulate", fights=asked)
        assert {odds.fights for one in found for odds in (one.first, one.second)} == {played}


def test_turns_are_counted_only_until_nothing_can_be_wrong():
    def fights_counted(**first):
        abilities = [{"name": "A", "damage": 2} | first, {"name": "B", "damage": 2}]
        return count_turns(read_encounter(ubber([{"abilities": abilities}], [{"hp": 4}])), 0, Job()).fights

    assert (fights_counted(uses=1), fights_counted()) == (FEWEST_FIGHTS, MOST_FIGHTS)
