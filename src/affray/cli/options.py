"""Arguments that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.kit import Ruleset
    from affray.play.campaign import CampaignInPlay
    from affray.play.fight import FightInPlay

EncounterName = Annotated[
    str, typer.Argument(metavar="FILE", help="An encounter file, a saved encounter, or a sample.")
]
CampaignFile = Annotated[
    Path | None,
    typer.Option(
        "--campaign",
        metavar="FILE",
        help="The campaign. Default: $AFFRAY_CAMPAIGN, or one in your data folder.",
    ),
]
WhichFight = Annotated[
    str | None, typer.Option("--fight", metavar="FIGHT", help="Its number or name, if several are open.")
]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same dice.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Settings = Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", show_default=False)]
WithParty = Annotated[bool, typer.Option("--party", help="Put the campaign's party in place of its heroes.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what is already there.")]
System = Annotated[
    str | None, typer.Option("--ruleset", metavar="ID", help="Needed where it could be more than one system.")
]
Among = Annotated[
    list[str] | None,
    typer.Option("--from", metavar="NAME,TAG", help="The bestiary's monsters with these names or tags."),
]
Reset = Annotated[list[str] | None, typer.Option(metavar="KEY", help="Put a key back to its default.")]


def open_campaign(path: Path | None, create: bool = False) -> "Campaign":
    """Only a command that can add to an empty campaign creates the file."""
    from affray.campaign.campaign import Campaign

    return Campaign(path, create)


def open_for_play(path: Path | None, create: bool = False) -> "CampaignInPlay":
    from affray.play.campaign import CampaignInPlay

    return CampaignInPlay(open_campaign(path, create))


def open_fight(path: Path | None, which: str | None, or_just_ended: bool = False) -> "FightInPlay":
    return fight_named(open_for_play(path), which, or_just_ended)


def fight_named(in_play: "CampaignInPlay", which: str | None, or_just_ended: bool = False) -> "FightInPlay":
    from affray.campaign.campaign import FightNotNamed

    try:
        return in_play.fight(which, or_just_ended)
    except FightNotNamed as error:
        raise FightNotNamed(f"{error} Give its number with --fight") from None


def system_meant(campaign: "Campaign", ruleset_id: str | None) -> "Ruleset":
    with ruleset_option_advised():
        return campaign.bestiary.system_meant(ruleset_id)


@contextmanager
def ruleset_option_advised() -> Iterator[None]:
    from affray.campaign.bestiary import WhichSystem

    try:
        yield
    except WhichSystem as error:
        raise BadInput(f"{error.question}, with --ruleset {error.choices}") from None
