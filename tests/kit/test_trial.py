import itertools
import random

import affray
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
