"""What must be the same behind every front end. Each scenario is given a driver, which works one of them.

A driver's methods take a fight's number first. What came of them is read through the play layer.
"""

import time

from affray import Campaign
from affray.play.campaign import CampaignInPlay
from affray.play.seats import GM, SPECTATOR, Seat
from support import seppia, source

ASH, BRYN = Seat("hero/ash"), Seat("hero/bryn")


def comes_to(read, expected):
    """A front end may take a moment."""
    deadline = time.monotonic() + 60
    while True:
        with Campaign() as campaign:
            found = read(CampaignInPlay(campaign))
        if found == expected or time.monotonic() > deadline:
            break
        time.sleep(0.05)
    assert found == expected


def stands_at(fight, round_number, turn):
    comes_to(lambda play: ((view := play.fight(fight).view(GM).view).round, view.turn), (round_number, turn))


def two_fights(campaign):
    for name in ("Cellar", "Attic"):
        campaign.start(source(seppia([{}, {"speed": 9}], [{}, {}], attack_table={"miss": "00-99"}), name))


def players_follow_the_gms_fight_to_its_end(driver):
    def shown(play):
        views = [play.fight_of(seat).view(seat).view for seat in (ASH, SPECTATOR)]
        return {(view.name, view.outcome) for view in views}

    driver.act(2, "wait")
    stands_at(2, 1, "Bryn")
    driver.act(1, "wait")
    comes_to(shown, {("Cellar", None)})
    driver.restart()
    comes_to(shown, {("Cellar", None)})
    driver.hurt_enemies(1, "100+1d4")
    comes_to(shown, {("Cellar", "victory")})


def orders_and_tactics_outlast_a_restart_and_undo_goes_back_to_a_choice(driver):
    driver.let_enemies_play_themselves(1)
    driver.order(1, "Bryn", "attack Thug")
    comes_to(lambda play: play.fight(1).view(BRYN).orders_in_words, {"Bryn": "attack Thug"})
    driver.restart()
    driver.act(1, "wait")
    stands_at(1, 2, "Ash")
    driver.undo(1)
    stands_at(1, 1, "Bryn")
    driver.act(1, "wait")
    stands_at(1, 2, "Ash")
    stands_at(2, 1, "Ash")


SCENARIOS = [
    players_follow_the_gms_fight_to_its_end,
    orders_and_tactics_outlast_a_restart_and_undo_goes_back_to_a_choice,
]
