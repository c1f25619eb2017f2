"""The odds in cases/expected.json come from two solvers that were written apart from this project."""

import json
from pathlib import Path

import pytest

import affray

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_exact_odds(name):
    odds = affray.odds(affray.load(CASES / name))
    assert (odds.method, odds.margin) == ("exact", 0)
    assert odds.outcomes == pytest.approx(EXPECTED[name]["outcomes"], abs=1e-9, rel=0)
    assert odds.mean_rounds == pytest.approx(EXPECTED[name]["mean_rounds"], abs=1e-9, rel=0)


def test_simulated_odds_are_within_their_margins_as_often_as_95_percent_margins_should_be():
    misses = {"outcomes": [], "rounds": []}
    for seed, (name, expected) in enumerate(EXPECTED.items()):
        odds = affray.odds(affray.load(CASES / name), "simulate", fights=50_000, seed=seed)
        worst = max(abs(odds.outcomes[outcome] - chance) for outcome, chance in expected["outcomes"].items())
        misses["outcomes"].append(worst / odds.margin)
        misses["rounds"].append(abs(odds.mean_rounds - expected["mean_rounds"]) / odds.mean_rounds_margin)
    for in_margins in misses.values():
        assert sum(miss > 1 for miss in in_margins) <= 5
        assert 0.5 < max(in_margins) < 1.8


@pytest.mark.parametrize("name", ["seppia-24.toml", "ubber-01.toml", "ubber-33.toml"])
def test_both_methods_agree_on_each_fighter(name):
    exact, simulated = (affray.odds(affray.load(CASES / name), method) for method in ("exact", "simulate"))
    for solved, sampled in zip(exact.fighters, simulated.fighters, strict=True):
        assert (sampled.standing, sampled.fled) == pytest.approx((solved.standing, solved.fled), abs=0.006)
        assert sampled.mean_hp == pytest.approx(solved.mean_hp, abs=0.06)
