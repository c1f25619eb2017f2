from concurrent.futures import CancelledError

import numpy as np
import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.engine.compiler.heap import Heap
from affray.engine.compiler.program import program_for
from affray.engine.exact.absorption import ROUNDS, VISITS, absorb
from affray.engine.exact.graph import Chain
from affray.engine.exact.linear import LARGEST_DENSE
from affray.engine.job import Job, run_with_progress
from affray.engine.results import margin_of
from affray.errors import BadInput, TooLarge
from support import PROJECT, knows, seppia, ubber

BENCH = PROJECT / "benchmarks" / "encounters"
HARMLESS = ubber([{"armor": 9}], [{"armor": 9}], minimum_damage=0)


def odds(tables, *method, **options):
    return affray.odds(read_encounter(tables), *method, **options)


def test_a_fight_that_can_be_worked_out_by_hand():
    result = odds(ubber([{"hp": 1}], [{"hp": 4}]))
    assert (result.outcomes["victory"], result.outcomes["defeat"], result.mean_rounds) == pytest.approx(
        (0.5, 0.5, 1)
    )
    ash, ogre = result.fighters
    assert (ash.standing, ash.mean_hp, ogre.standing, ogre.mean_hp) == pytest.approx(
        (0.5, 0.5, 0.5, (3 + 2 + 1) / 6)
    )


def test_who_flees_is_not_standing_but_keeps_its_hp():
    [ash, _] = odds(seppia([{"hp": 5, "flee_below": 9}], flee_table={"flee": "00-99"})).fighters
    assert (ash.standing, ash.fled, ash.mean_hp) == (0, 1, 5)


def test_a_stalemate_is_found_exactly():
    result = odds(HARMLESS, "exact")
    assert (result.outcomes["stalemate"], result.mean_rounds, result.fighters[0].standing) == (1, None, 1)


def test_mean_rounds_is_over_the_fights_that_end():
    one_chance = ubber(
        [{"armor": 9} | knows(damage="1d6+9", uses=1)], [{"armor": 9, "hp": 5}], minimum_damage=0
    )
    exact, simulated = odds(one_chance, "exact"), odds(one_chance, "simulate", fights=3_000, round_limit=20)
    assert (exact.outcomes["stalemate"], exact.mean_rounds) == pytest.approx((2 / 3, 1))
    assert (simulated.mean_rounds, simulated.round_limit) == (1, 20)
    assert (
        simulated.cut_off / 3_000
        == simulated.outcomes["stalemate"]
        == pytest.approx(2 / 3, abs=simulated.margin)
    )


def test_a_fight_that_ends_in_the_last_round_is_not_cut_off():
    three_rounds = ubber([knows(damage=7)], [knows(damage=1)])
    assert [odds(three_rounds, "simulate", fights=5, round_limit=limit).cut_off for limit in (2, 3)] == [5, 0]


def test_the_margin_is_honest_when_every_fight_goes_one_way():
    result = odds(ubber([knows(damage=99)]), "simulate", fights=1_000)
    assert result.outcomes["victory"] == 1
    assert (1 - result.margin) ** 1_000 < 0.05
    assert margin_of(0.5, 10_000) == pytest.approx(0.0098, abs=1e-4)


@pytest.mark.parametrize("fights", [None, 1, 1_001])
def test_a_seed_gives_the_same_numbers_on_any_number_of_threads(fights):
    encounter = affray.load("night-ambush")
    first, *others = (affray.odds(encounter, "simulate", fights=fights, seed=5, threads=n) for n in (1, 2, 7))
    assert others == [first, first]
    assert affray.odds(encounter, "simulate", fights=fights, seed=6).fighters != first.fighters


@pytest.mark.parametrize("name", ["ogre-den", "troll-bridge", "bridge-duel"])
def test_exact_odds_are_the_same_to_the_last_digit_on_any_number_of_threads(name):
    first, *others = (affray.odds(affray.load(name), "exact", threads=threads) for threads in (1, 2, 5))
    assert others == [first, first]


def test_very_long_fights_are_played_fewer_times():
    assert 20 <= odds(HARMLESS, "simulate").fights < 100_000


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("seppia-duel-300", "exact"),
        ("ubber-duel", "exact"),
        ("seppia-party", "simulate"),
        ("ubber-party", "simulate"),
    ],
)
def test_the_default_goes_by_the_size_of_the_chain(name, method):
    assert affray.odds(affray.load(BENCH / f"{name}.toml"), fights=100).method == method


def test_past_the_memory_budget_exact_says_so():
    with pytest.raises(TooLarge, match="memory budget of 20 MB"):
        affray.odds(affray.load(BENCH / "seppia-party.toml"), "exact", memory=20)


@pytest.mark.parametrize("count", [40, 300])
def test_a_turn_that_can_go_too_many_ways_is_simulated(count):
    assert odds(ubber([{"class": "rogue", "count": count}]), fights=10).method == "simulate"


def test_many_dice_and_the_largest_numbers():
    big = 1_000_000
    assert odds(ubber([knows(damage="100d100")], [{"hp": 5_051} | knows(damage=99)])).outcomes[
        "victory"
    ] == pytest.approx(0.5, abs=0.001)
    mighty = {"hp": big, "attack": big, "weapon": big}
    tables = seppia([mighty], [mighty], critical_multiplier=big, attack_table={"critical": "00-99"})
    assert odds(tables, "exact").outcomes["victory"] == odds(tables, "simulate").outcomes["victory"] == 1


def test_secret_enemies_are_left_out_and_named():
    with_secret = odds(ubber(enemies=[{}, {"secret": True}]))
    assert (with_secret.outcomes, with_secret.left_out) == (odds(ubber()).outcomes, ["Imp"])


@pytest.mark.parametrize("options", [{"fights": 0}, {"threads": -1}, {"round_limit": 0}, {"method": "exakt"}])
def test_bad_options_are_refused(options):
    with pytest.raises(BadInput):
        odds(ubber(), **options)


def test_an_exception_from_the_progress_callback_stops_the_work():
    jobs = []

    def endless(job):
        jobs.append(job)
        while True:
            job.report("Working")

    def stop(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_with_progress(endless, stop)
    with pytest.raises(CancelledError):
        jobs[0].report("Working")


def absorbed(matrix):
    rows, targets = np.nonzero(matrix)
    bounds = np.searchsorted(rows, np.arange(len(matrix) + 1)).astype(np.int32)
    chain = Chain(
        bounds[:-1], bounds[1:], targets.astype(np.int32), matrix[rows, targets], np.zeros_like(bounds)
    )
    return absorb(chain, matrix.any(axis=1).view(np.int8), Heap(program_for(None), Job()))


def ring(size, way_out):
    """States that all lead to each other, and to the last two, which lead nowhere."""
    random = np.random.default_rng(size)
    matrix = np.zeros((size + 2, size + 2))
    for state in range(size):
        matrix[state, [(state + 1) % size, *random.integers(0, size, 3)]] = random.random(4)
        matrix[state] *= (1 - way_out) / matrix[state].sum()
        matrix[state, size + state % 2] = way_out
    return matrix


@pytest.mark.parametrize("size", [1, 7, LARGEST_DENSE, 900])
def test_cycles_of_any_size_are_solved_as_a_dense_solver_would(size):
    matrix = ring(size, way_out=0.01)
    visits = np.linalg.solve(np.eye(size + 2) - matrix.T, np.eye(size + 2)[0])
    ends = absorbed(matrix).amounts.reshape(-1, 2)[size:]
    assert ends[:, VISITS] == pytest.approx(visits[size:], abs=1e-11)
    assert ends[:, ROUNDS].sum() == pytest.approx(100)


def test_a_nearly_endless_cycle_is_solved_if_small_and_refused_if_large_but_never_wrong():
    ends = absorbed(ring(7, way_out=1e-18)).amounts.reshape(-1, 2)[7:]
    assert ends.sum(axis=0) == pytest.approx([1, 1e18], rel=1e-12)
    with pytest.raises(TooLarge, match="practically never ends"):
        absorbed(ring(900, way_out=1e-13))


def test_a_large_cycle_with_no_way_out_is_an_end():
    solved = absorbed(ring(900, way_out=0))
    assert solved.is_end[:900].all()
