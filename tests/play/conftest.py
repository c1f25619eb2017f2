import pytest

from affray.play.campaign import CampaignInPlay


@pytest.fixture
def play(campaign):
    campaign.store.rows("PRAGMA synchronous = OFF")
    return CampaignInPlay(campaign)
