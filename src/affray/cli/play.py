from typing import TYPE_CHECKING, Annotated, Literal

import typer

from affray.cli.options import CampaignFile, Seed, WhichFight, open_campaign
from affray.cli.output import say
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.campaign.campaign import Campaign
    from affray.campaign.fights import SavedFight
    from affray.encounters.encounter import Encounter

app = typer.Typer()


@app.command()
def play(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="An encounter file or a sample. Left out, the open fight goes on."
        ),
    ] = None,
    tactics: Annotated[
        Literal["enemies", "heroes", "none"],
        typer.Option(case_sensitive=False, help="The side that plays itself. With none, you play both."),
    ] = "enemies",
    auto: Annotated[bool, typer.Option("--auto", help="Play it all by tactics, and save nothing.")] = False,
    typed: Annotated[bool, typer.Option("--typed", help="Ask for each roll of real dice.")] = False,
    seed: Seed = None,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Run a fight in the terminal. It is saved as you go."""
    from affray.cli.sitting import Sitting

    if (file is None and (auto or seed is not None)) or (file is not None and fight is not None):
        raise BadInput(
            "name an encounter to start a fight, with --auto or --seed if you like; or resume one without"
        )
    with open_campaign(campaign, create=file is not None and not auto) as opened:
        if file is not None and auto:
            watch(opened.load(file), seed, typed)
        else:
            saved = opened.fight(fight) if file is None else resume_or_start(opened, file, seed, typed)
            Sitting(saved, tactics, typed).play()


def resume_or_start(campaign: "Campaign", file: str, seed: int | None, typed: bool) -> "SavedFight":
    from affray.cli.screen import is_interactive

    if is_interactive() and seed is None:
        name = campaign.encounters.name_of(file)
        for fight in reversed(campaign.fights()):
            if fight.name == name and not fight.outcome:
                if typer.confirm(
                    f"Fight {fight} is still open, in round {fight.round}. Resume it?", default=True
                ):
                    return campaign.fight(fight.id)
                break
    return campaign.start(file, seed, typed)


def watch(encounter: "Encounter", seed: int | None, typed: bool) -> None:
    from affray.cli.prompts import Prompts
    from affray.cli.screen import show_fighters, show_lines
    from affray.dice.stream import fresh_seed, seeded
    from affray.referee.runner import DiceSource, OwnDice
    from affray.referee.steps import new_game, play_out
    from affray.referee.trial import try_out
    from affray.referee.view import lines_of, view_of

    try_out(encounter)
    seed = fresh_seed() if seed is None else seed
    say(f"{encounter.name} ({encounter.ruleset.name}), seed {seed}", "bold")
    dice = DiceSource(seeded(seed), OwnDice(everyone=typed))
    prompts = Prompts()
    for step in play_out(new_game(encounter), dice, lambda request: prompts.roll(request, dice.stream)):
        show_lines(lines_of(step.sentences))
    show_fighters(view_of(step.game, encounter.name))
