"""Three fights of each system through the installed command, as a GM would run them."""

import shlex

from support import affray, affray_json, knows, seppia, ubber, written


def gm(*commands):
    return [affray(*shlex.split(command)) for command in commands][-1]


def refused(command):
    return affray(*shlex.split(command), status=2)


def party():
    return {hero["name"]: hero for hero in affray_json("party")["heroes"]}


def test_a_seppia_campaign():
    written(seppia([{"exp": 85}, {"speed": 9}], [{"hp": 11, "count": 2}]), "gate.toml")
    written(
        seppia([], [{"name": "Wolf", "hp": 30, "attack": 46}, {"name": "Hag", "hp": 1, "secret": True}]),
        "wood.toml",
    )
    written(seppia([], [{"name": "Lord", "hp": 500}]), "keep.toml")

    gm("start gate.toml --seed 3", 'do attack "Guard 1" --dice "01 61" --as Ash')
    assert "it is Bryn's turn, not Ash's" in refused("do wait --as Ash")
    assert "Guard 2's d00 for defence" in refused("do attack --dice 01")
    gm("do wait", "gm dice Ash gm", 'do attack Ash --dice "01 99"', "do attack")
    assert affray_json("show")["waits_for"] == {"who": "Ash", "dice": "d00", "why": "attack"}
    gm('do roll --dice "00 25 1+2+5 7"', "party enrol")
    assert (affray_json("party")["gold"], party()["Ash"]["hp"], party()["Ash"]["sheet"]["level"]) == (
        250,
        97,
        2,
    )

    gm("party spend 200 a sword", "party edit Bryn weapon=9")
    assert "leave out what is secret: Hag" in gm("odds wood.toml")
    gm("start wood.toml", 'gm narrate "Eyes in the dark."', "do wait", "do wait", "do attack Bryn --dice 00")
    assert "Hag" not in gm("export --format bbcode --new")
    assert "A question for the GM" in gm("do attack --dice 00")
    post = gm("gm reveal", "do attack Hag --dice 00", "export --new")
    assert ("Eyes in the dark" in post, "Hag is defeated" in post) == (False, True)
    gold = affray_json("party")["gold"]
    assert (gm("undo", "party").count("in fight 2"), affray_json("party")["gold"]) == (2, 50)
    gm("redo")
    assert (affray_json("party")["gold"], party()["Bryn"]["defeated"]) == (gold, True)

    gm("backup before-the-keep.db", "start keep.toml")
    assert [fighter["name"] for fighter in affray_json("show")["fighters"]] == ["Ash", "Lord"]
    gm("party rest", "gm add Bryn", "do flee --dice 40", "do auto", "gm end fled")
    assert [fight["outcome"] for fight in affray_json("fights")] == ["victory", "victory", "fled"]
    gm("restore before-the-keep.db")
    assert len(affray_json("fights")) == 2


def test_an_ubber_campaign(tmp_path):
    written(ubber([], [{"hp": 12} | knows(damage="2d6", knockdown=True)]), "den.toml")
    written(ubber([], [{"name": "Lurker", "sneaking": True, "sneak": 20}, {"hp": 5}]), "alley.toml")
    gm(
        "house-rules ubber guard_roll=attack classes.monk.guard=dodge",
        """party add Edda --ruleset ubber class=knight str=4 'abilities=[{name="Sword", damage="1d8"}]'""",
        "party add Finn class=monk agi=1",
        "encounters save den.toml --as den",
        "party bench Finn",
    )

    gm(
        "start den",
        "gm set Edda hp=20",
        "do wait",
        'do move --dice "1 6+6 6"',
        "do grapple",
        "do break --dice 1",
    )
    assert affray_json("show")["outcome"] is None
    gm("do attack --dice '1 1'", "do sword --dice 4")
    assert (affray_json("show")["outcome"], party()["Edda"]["hp"]) == ("victory", 7)

    gm("party unbench Finn", "start alley.toml", "gm surprise enemies", "do wait")
    assert "Lurker" not in gm("export --format html") + gm("show --players") + gm("export --format json")
    gm("start night-ambush")
    assert "Give its number with --fight" in refused("do auto")
    gm("gm give Edda poison turns=1 poison=7 --fight 2", "do wait --fight 2", "do wait --fight 2")
    gm("gm end --fight alley")
    assert party()["Edda"]["defeated"]

    while affray_json("show")["round"] < 2:
        gm("do auto")
    assert "Round 2" not in gm("gm end victory", "export --rounds 1").split("| Fighter")[0]
    assert "already has a hero named Finn" in refused("party enrol")
    assert (
        gm(f"--campaign {tmp_path}/other.db fights")
        == gm(f"fights --campaign {tmp_path}/other.db")
        != gm("fights")
    )
