import itertools
import random
from dataclasses import replace

import pytest

import affray
from affray.errors import BadRules
from affray.referee import trial


def test_rules_are_not_blamed_when_the_rest_of_the_program_draws_on_random(monkeypatch):
    steps, state_of = itertools.count(), trial.state_of

    def beside_another_thread(game):
        if next(steps) == 2:
            random.random()
        return state_of(game)

    monkeypatch.setattr(trial, "state_of", beside_another_thread)
    trial.require_only_the_dice(affray.load("troll-bridge"))
    assert next(steps) > 3


def with_memory(remember):
    """A blow is harder from a fighter that has been hurt since its last."""
    duel, last_hp = affray.load("bridge-duel"), {}

    def act(fight, actor, action):
        fight.hurt(action.target, 3 + (remember(last_hp, actor) > actor.hp + 3))

    return replace(duel, ruleset=replace(duel.ruleset, act=act, begin_fight=lambda fight: last_hp.clear()))


@pytest.mark.parametrize("key", [str, id])
def test_rules_that_remember_something_outside_the_fight_are_refused(key):
    def remember(last_hp, actor):
        before, last_hp[key(actor)] = last_hp.get(key(actor), 0), actor.hp
        return before + 1

    with pytest.raises(BadRules, match="remember something outside the fight"):
        trial.require_all_state_in_the_fight(with_memory(remember))


def test_rules_may_keep_a_cache_outside_the_fight():
    cached = with_memory(lambda cache, actor: cache.setdefault(actor.hp, 2 * actor.hp))
    assert trial.require_all_state_in_the_fight(cached) is None
