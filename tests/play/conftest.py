import pytest

import affray
from affray.play.campaign import CampaignInPlay
from support import TRICKS, source


@pytest.fixture
def play(campaign):
    campaign.store.rows("PRAGMA synchronous = OFF")
    return CampaignInPlay(campaign)


@pytest.fixture
def duel(play):
    """Starts a fight of rules in which a defender may parry, and then riposte, and a slime splits."""
    affray.use_rules(TRICKS)

    def start(heroes=({},), enemies=({},), **options):
        sides = {
            side: [
                {"name": name, "hp": 20, "tokens": 2} | own for name, own in zip(names, sheets, strict=False)
            ]
            for side, names, sheets in (
                ("heroes", ("Ash", "Bryn"), heroes),
                ("enemies", ("Ogre", "Imp"), enemies),
            )
        }
        return play.start(source({"ruleset": "tricks"} | sides), seed=1, **options)

    return start
