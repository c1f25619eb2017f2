import pytest

from affray.encounters.reading import read_encounter
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.kit import Side
from affray.kit.levels import Level, Levels
from affray.play.advice import work_out
from affray.play.commands import Act, AssumeLevel, Auto, SetLevel, SetTactics, play_turn_at
from affray.play.edits import Edit
from affray.play.forecast import RunningForecast, forecast_fight, odds_from, position_of
from affray.play.seats import GM
from affray.play.unsaved import UnsavedFight
from support import knows, source, ubber

# Standard tactics go for the weaker Imp, and Ash falls. Striking the Ogre first wins.
TRAP = ubber([{"hp": 8} | knows(damage=5)], [{"hp": 5} | knows(damage=9), {"hp": 4} | knows(damage=1)])


def outcome(fight):
    list(fight.play_on())
    return fight.view(GM).view.outcome


@pytest.mark.parametrize(("level", "ending"), [(Level.STANDARD, "defeat"), (Level.BEST, "victory")])
def test_a_side_plays_itself_at_its_level_saved_or_not(play, level, ending):
    fight = play.start(source(TRAP))
    fight.do(GM, SetTactics("both", others={Side.HEROES: level}))
    unsaved = UnsavedFight(read_encounter(TRAP).played_by({"heroes": level.key}), seed=1)
    list(unsaved.play())
    assert (outcome(fight), unsaved.view().outcome, unsaved.learned_from) == (ending, ending, None)


def test_careless_play_spreads_its_blows_and_a_seed_repeats_it(play):
    def targets():
        fight = play.start(source(ubber([{"hp": 99} | knows(damage=1)], [knows(damage=1)] * 2)), seed=3)
        for _ in range(12):
            list(play_turn_at(fight, Level.CARELESS, Auto()))
            list(fight.play_on({Side.ENEMIES: Level.STANDARD}))
        return [one.hp for one in fight.view(GM).view.fighters[1:]]

    assert max(first := targets()) < 20
    assert targets() == first


def test_best_play_follows_the_gms_edit_and_advice_from_before_it_is_dropped(play):
    fight = play.start(source(TRAP))
    fight.do(GM, SetLevel(Side.HEROES, Level.BEST))
    stale, edition = work_out(fight.consultation()), fight.assumptions().edition
    assert stale.choice.details["target"] == "Ogre"
    for name, damage in (("Ogre", 1), ("Imp", 9)):
        fight.do(GM, Edit("set_stats", {"who": name, "stats": knows(damage=damage)}))
    assert (fight.play_advised(stale).lines, fight.play_until_seen(), fight.awaited.who) == ((), "", "Ash")
    assert fight.assumptions().edition != edition
    assert "Imp is defeated" in fight.play_next().lines[0].text


def test_a_side_at_its_best_answers_by_what_it_has_learned_of_the_roll_and_says_so(duel):
    def parries(damage):
        fight.do(GM, Act("attack", [damage]))
        assert (fight.awaited.kind, fight.needs_nobody()) == ("answer", True)
        notices.append(fight.play_next().notice)
        return fight.saved.game.named("Ogre").spent

    notices, found = [], []
    for damage in "14":
        fight = duel([{"hp": 7, "tokens": 0}], [{"hp": 8, "tokens": 1}])
        fight.do(GM, SetLevel(Side.ENEMIES, Level.BEST))
        found.append(parries(damage))
    assert found == [0, 1]
    assert "learned" in notices[0]


def test_the_odds_beside_each_action_assume_the_levels(play):
    def forecast():
        for news in forecast_fight(Job(), *running.follow(fight)):
            running.hear(news)
        return running.now.outcomes["victory"], running.by_option["Move Ogre"].outcomes["victory"]

    fight, running = play.start(source(TRAP)), RunningForecast()
    assert forecast() == (0, 1)
    fight.do(GM, AssumeLevel(Side.HEROES, Level.BEST))
    assert (forecast(), fight.levels) == ((1, 1), {})
    for effort in (Effort(), Effort(method="simulate", fights=100, learning=0.05)):
        found = odds_from(position_of(fight), effort, 1, Job(), Levels(heroes=Level.BEST))
        assert (found.odds.outcomes["victory"], found.best) == (1, "Move Ogre")
        assert bool(found.by_option["Move Ogre"].learned_from) == (effort.method == "simulate")
