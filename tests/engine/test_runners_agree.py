from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from affray.dice.stream import seeded
from affray.encounters.reading import read_encounter
from affray.engine.compiler.program import program_for
from affray.engine.job import Job
from affray.engine.runner import OddsRunner
from affray.engine.simulator import Simulation
from affray.kit import Phase
from affray.kit.defaults import do_nothing
from affray.kit.turns import play_step
from affray.referee import steps
from affray.referee.choices import legal_options
from affray.referee.runner import DiceSource, Referee
from affray.referee.snapshot import SetUp, restore, state_of
from affray.referee.trial import by_legal_tactics
from support import RANDOM_ENCOUNTERS

each_ruleset = pytest.mark.parametrize("ruleset", RANDOM_ENCOUNTERS)
seeds = st.integers(0, 2**64)


def any_encounter(data, ruleset):
    tables = data.draw(RANDOM_ENCOUNTERS[ruleset])
    for sheet in tables["heroes"][1:] + tables["enemies"][1:]:
        sheet["arrives_in_round"] = data.draw(st.none() | st.integers(1, 4))
    return read_encounter(tables)


def compiled_after(encounter, seed, rounds):
    simulation = Simulation(encounter.new_fight(OddsRunner()), Job(), seed, threads=1, round_limit=rounds)
    simulation.play_up_to(1)
    [worker] = simulation.workers
    runner = worker.heap.block_of(worker.fight.runner, worker.heap.program.of(OddsRunner))
    return (state_in(worker.packed), runner.array[runner.start]), simulation.odds()


def packed(encounter, fight, stream):
    return state_in(program_for(encounter.ruleset).pack(replace(fight, runner=OddsRunner()))), stream.position


def state_in(packed):
    return [packed.words[word] for part in packed.all_parts for word in part.words]


@each_ruleset
@settings(max_examples=200)
@given(data=st.data(), seed=seeds, rounds=st.integers(1, 12))
def test_the_referee_and_the_simulator_reach_the_same_state_by_legal_actions(ruleset, data, seed, rounds):
    encounter = any_encounter(data, ruleset)
    referee = Referee(steps.new_game(encounter), DiceSource(seeded(seed)))
    game, fight = referee.game, referee.game.fight
    while not fight.is_over and (game.round < rounds or fight.phase is not Phase.BETWEEN_ROUNDS):
        play_step(fight, by_legal_tactics)
    assert compiled_after(encounter, seed, rounds)[0] == packed(encounter, fight, referee.stream)
    assert [roll for sentence in referee.sentences for roll in sentence.rolls] == referee.rolls


@each_ruleset
@settings(max_examples=40)
@given(data=st.data(), seed=seeds)
def test_a_whole_fight_by_tactics_is_the_simulators_first_fight(ruleset, data, seed):
    encounter = any_encounter(data, ruleset)
    words, odds = compiled_after(encounter, seed, 60)
    if odds.cut_off:
        return
    unrewarded, dice = (
        replace(encounter, ruleset=replace(encounter.ruleset, reward=do_nothing)),
        DiceSource(seeded(seed)),
    )
    *_, last = steps.play_out(steps.new_game(unrewarded), dice)
    assert (words, odds.mean_rounds) == (packed(encounter, last.game.fight, dice.stream), last.game.round)


@each_ruleset
@settings(max_examples=60)
@given(data=st.data(), seed=seeds)
def test_any_legal_action_can_be_taken_and_any_state_saved(ruleset, data, seed):
    dice = DiceSource(seeded(seed))
    game = steps.new_game(any_encounter(data, ruleset))
    game = steps.take_step(game, steps.begin(), dice).game
    for _ in range(25):
        if game.is_finished:
            break
        option = data.draw(st.sampled_from([str(option) for option in legal_options(game.fight)]))
        game = steps.take_step(game, steps.order_for(game, option), dice).game
        reopened = restore(SetUp.from_json(SetUp.of(game).as_json()), state_of(game))
        assert (state_of(reopened), SetUp.of(reopened)) == (state_of(game), SetUp.of(game))
