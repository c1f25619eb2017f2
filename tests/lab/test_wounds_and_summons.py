from dataclasses import replace

import affray
from affray.encounters.reading import read_encounter
from affray.engine.results import Habits, MoveUse
from affray.kit import Side
from affray.lab.adventures import stages_summary
from affray.lab.changes import text_with_values
from affray.lab.good_play import good_play
from affray.lab.summary import fighters_summary
from support import toml_of

ISK = {"name": "Isk", "hp": 2, "will": 10, "summons": [{"name": "Hound", "might": 8}]}
HUNT = {"ruleset": "bulwark", "heroes": [ISK], "enemies": [{"name": "Bandit", "hp": 4}]}
SAMPLED = {"method": "simulate", "fights": 2_000}


def test_a_summons_is_swept_weighed_and_written_like_any_other_sheet():
    hunt = read_encounter(HUNT)
    weak, strong = affray.sweep(hunt, ["Hound.might=4,20"], **SAMPLED)
    assert strong.outcomes["victory"] > weak.outcomes["victory"] + 0.05
    assert {one.what: one.difference() for one in affray.stat_worth(hunt, **SAMPLED)}["Isk.Hound.might"] != 0
    assert "hp = 5" in text_with_values(toml_of(HUNT), hunt, {"Hound.hp": 5})


def test_tables_count_wounds_where_a_system_has_them():
    hunt = read_encounter(HUNT)
    odds = affray.odds(hunt, **SAMPLED)
    isk, hound, _ = odds.fighters
    never_hurt = replace(hound, joined=0.5, mean_hp=0.5)
    rows = fighters_summary(
        replace(odds, fighters=[replace(isk, mean_hp=0.5), never_hurt]), hunt.ruleset
    ).rows
    assert [row[-1] for row in rows] == ["Mean wounds", "1.5 of 2", "0.0 of 1"]
    day = read_encounter({"ruleset": "bulwark", "heroes": [ISK], "steps": [{"enemies": HUNT["enemies"]}]})
    header, first = stages_summary(affray.odds(day, fights=10), day.ruleset).rows
    assert dict(zip(header, first, strict=True))["Wounds to spare"] == "2.0"


def test_an_answer_is_set_apart_from_the_sentence_that_tells_of_it():
    hunt = read_encounter(HUNT)
    odds = affray.odds(hunt, **SAMPLED)

    def playing(victory, refusals):
        uses = [MoveUse(0, "strike", 3), MoveUse(0, "ward: no", refusals)]
        return replace(odds, outcomes=odds.outcomes | {"victory": victory}, habits=Habits([0, 0, 1], uses))

    told = good_play(hunt, Side.HEROES, playing(0.3, 2.6), playing(0.8, 0.6))
    assert '- They choose "ward: no" less often (Isk): 0.6 times a fight, against 2.6.' in told
