from affray.web.lab.subjects import Subjects, campaign_key
from support import seppia, source


def test_a_tournament_is_out_of_date_when_an_entrant_changes_in_the_encounter_that_offers_it(campaign):
    def basis_with(**ghoul):
        campaign.encounters.save(
            source(seppia(enemies=[{"name": "Ghoul"} | ghoul]), "Cellar"), overwrite=True
        )
        return Subjects(campaign.encounters, [], {}).digests([campaign_key("seppia", "Ghoul,Guard")], False)

    assert basis_with(hp=100) == basis_with(hp=100) != basis_with(hp=3)
