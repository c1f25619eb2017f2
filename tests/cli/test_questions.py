from support import affray, affray_json, written

DUEL = {
    "ruleset": "bulwark",
    "heroes": [{"name": "Ash", "hp": 9, "nerve": 3}],
    "enemies": [{"name": "Knight", "hp": 9, "speed": 9, "nerve": 0}, {"name": "Hag", "secret": True}],
}


def test_a_question_is_answered_by_command_or_at_the_prompt():
    affray("start", written(DUEL), "--seed", 1)
    assert "Hag will join in round 5" in affray("gm", "reveal", "Hag", "--round", 5)
    assert "waiting for Ash's choice for reaction" in affray("do", "strike", "--dice", "5 3")
    assert "Ash's standing answer for reaction: block." in affray("answer", "bl", "--always")
    affray("undo")
    told = affray("play", "--tactics", "none", typing="ask Ash\nduck\ncounter\ntactics enemies careless\n")
    for words in ("Ash, reaction: block, take it or counter? [", "no answer 'duck'", "nerve to counter"):
        assert words in told
    shown = affray_json("show")
    assert (shown["standing_answers"], shown["levels"], shown["to_come"]) == (
        [],
        {"enemies": "careless"},
        {"Hag": 5},
    )
