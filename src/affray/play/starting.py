"""Finding an encounter and trying out its rules, which may take any time."""

from affray.campaign.campaign import Campaign
from affray.encounters.files import Source, find_source, is_file
from affray.errors import mistakes_in
from affray.play.words import pick
from affray.plugins.catalogue import samples
from affray.referee.trial import try_out


def ready_to_start(campaign: Campaign, typed: str, party: bool, may_be_a_file: bool) -> Source:
    """A saved encounter or a sample, by its name or the start of that, or else a file."""
    encounters = campaign.encounters
    known = {one.title: one for one in [*encounters.samples(), *encounters.saved()]}
    if typed in known:
        source = known[typed]
    elif may_be_a_file and (is_file(typed) or typed.endswith(".toml")):
        with mistakes_in(typed):
            source = encounters.source(typed)
    elif typed in samples():
        source = find_source(samples()[typed])
    else:
        source = known[pick(typed, known, "encounter")]
    try_out(campaign.load(source, party, to_start=True))
    return source
