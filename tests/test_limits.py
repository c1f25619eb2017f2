"""Each stated limit: what is just inside it works, and what is just past it is refused by name."""

import re
from contextlib import suppress
from pathlib import Path

import pytest

import affray as library
from affray import limits
from affray.dice.notation import parse
from affray.dice.stream import seeded
from affray.dice.throw import Throw
from affray.encounters.reading import read_encounter
from affray.errors import AffrayError, BadInput
from affray.kit import Phase
from affray.kit.forms import bounds
from affray.kit.turns import by_tactics, play_step
from affray.lab.changes import varied
from affray.lab.parameters import find_parameter, parameters_in
from affray.lab.sweep import _axes
from affray.referee import hand, steps
from affray.referee.runner import DiceSource, Referee
from support import PROJECT, Scripted, affray, knows, seppia, toml_of, ubber, written


def file_of(size):
    text = toml_of(seppia()) + "\n#"
    Path("fight.toml").write_bytes(text.ljust(size, "x").encode())
    return library.load("fight.toml")


def simulated(**options):
    return library.odds(read_encounter(seppia()), "simulate", **{"fights": 10} | options)


AT_A_SIZE = {
    "FILE_BYTES": file_of,
    "FIGHTERS": lambda size: read_encounter(seppia(enemies=[{"count": size - 1}])),
    "NAME_LENGTH": lambda size: read_encounter(seppia([{"name": "x" * size}])),
    "NARRATION_LENGTH": lambda size: Scripted(seppia()).run(hand.narrate(text="x" * size)),
    "STAT": lambda size: read_encounter(seppia([{"hp": size}])),
    "DICE_IN_A_ROLL": lambda size: parse(f"{size - 1}d6 + d4"),
    "THROWS_FOR_A_FACE": lambda size: parse(f"d{size}r>1"),
    "ROLL_LENGTH": lambda size: parse("d6+".ljust(size - 1) + "1"),
    "ROLL_TOTAL": lambda size: parse(f"d1000000*1000000+{size - 10**12}"),
    "SIDES": lambda size: parse(f"d{size}"),
    "DICE_ON_A_SHEET": lambda size: read_encounter(ubber([knows(damage=f"{size}d6")])),
    "SIDES_ON_A_SHEET": lambda size: read_encounter(ubber([knows(damage=f"d{size}")])),
    "SWEEP_CELLS": lambda size: _axes(read_encounter(seppia()), {"Guard.hp": range(1, size + 1)}),
    "HIGHEST_ROUND_LIMIT": lambda size: simulated(round_limit=size),
    "FIGHTS": lambda size: library.odds(read_encounter(seppia([{"hp": 5}])), "exact", fights=size),
    "THREADS": lambda size: simulated(threads=size),
}


@pytest.mark.parametrize("name", AT_A_SIZE)
def test_a_limit_is_allowed_and_one_more_is_refused(name):
    limit = getattr(limits, name)
    AT_A_SIZE[name](limit)
    with pytest.raises(AffrayError, match=f"{limit:,}|{limit}"):
        AT_A_SIZE[name](limit + 1)


def test_the_docs_state_every_limit():
    page = (PROJECT / "docs/limits.md").read_text(encoding="utf-8")
    stated = {name: figure for figure, name in re.findall(r"\| ([\d,]+) \| `(\w+)` \|", page)}
    assert stated == {name: f"{limit:,}" for name, limit in vars(limits).items() if name.isupper()}


def test_the_purse():
    affray("party", "gain", limits.GOLD)
    assert f"{limits.GOLD:,}" in affray("party", "gain", 1, status=2)


def test_a_die_explodes_so_often_and_no_more():
    class AlwaysHighest:
        def below(self, sides):
            return sides - 1

    assert Throw(parse("d6!")).finish(AlwaysHighest()).total == 6 * (limits.EXPLOSIONS + 1)
    assert f"{limits.EXPLOSIONS} explosions" in affray("roll", "d1!", status=2)


def test_the_odds_of_a_roll():
    assert "3500" in affray("roll", "1000d6", "--odds").replace(",", "")
    assert f"{limits.ROLL_ODDS_WORK:,}" in affray("roll", "1000d1000", "--odds", status=2)


@pytest.mark.parametrize(("rounds", "is_cut_off"), [(limits.ROUNDS, False), (limits.ROUNDS + 1, True)])
def test_the_rounds_of_a_fight(rounds, is_cut_off):
    sure = {"attack_table": {"full": "00-99"}, "defence_table": {"full": "00-99"}, "minimum_damage": 0}
    fight = seppia([{"attack": 6, "weapon": 0}], [{"hp": rounds, "attack": 0}], **sure)
    assert library.odds(read_encounter(fight), "simulate", fights=1).cut_off == is_cut_off
    assert ("stalemate" in affray("play", written(fight), "--auto").lower()) == is_cut_off


@pytest.mark.parametrize("sample", ["bridge-duel", "sunken-temple", "dragon-lair"])
def test_no_number_overflows_with_every_stat_and_house_rule_at_its_largest(sample):
    encounter = library.load(sample)
    for name in (parameter.name for parameter in parameters_in(encounter)):
        parameter = find_parameter(encounter, name)
        if type(parameter.value) is int and parameter.field and not name.endswith("count"):
            with suppress(BadInput):  # a stat that comes from this one would be past the limit
                encounter = varied(encounter, {name: bounds(parameter.field)[1]})
    assert encounter.enemies[0].hp == limits.STAT
    for seed in range(5):
        # Python's own numbers cannot overflow, so the referee's fight is the measure.
        referee = Referee(steps.new_game(encounter), DiceSource(seeded(seed)))
        fight, rounds = referee.game.fight, 0
        while not fight.is_over and (rounds := rounds + (fight.phase is Phase.BETWEEN_ROUNDS)) <= 5:
            play_step(fight, by_tactics)
        compiled = library.odds(encounter, "simulate", fights=1, seed=seed, round_limit=5)
        assert [one.mean_hp for one in compiled.fighters if one.standing] == [
            fighter.hp for fighter in fight.fighters if fighter.in_fight
        ]
