from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from affray.cli.levels import EnemiesLevel, HeroesLevel, tactics_given
from affray.cli.options import (
    CampaignFile,
    Seed,
    WhichFight,
    WithParty,
    fight_named,
    open_campaign,
    open_for_play,
)
from affray.cli.output import say
from affray.errors import BadInput

if TYPE_CHECKING:
    from affray.encounters.encounter import Encounter
    from affray.play.campaign import CampaignInPlay
    from affray.play.fight import FightInPlay

app = typer.Typer()


@app.command()
def play(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="An encounter, an adventure or a sample. Left out, the open fight goes on."
        ),
    ] = None,
    tactics: Annotated[
        Literal["enemies", "heroes", "both", "none"] | None,
        typer.Option(
            case_sensitive=False,
            help="The side that plays itself: as last set for this fight, or else enemies. With none, you play both.",
        ),
    ] = None,
    heroes: HeroesLevel = None,
    enemies: EnemiesLevel = None,
    auto: Annotated[bool, typer.Option("--auto", help="Play it all by tactics, and save nothing.")] = False,
    typed: Annotated[bool, typer.Option("--typed", help="Ask for each roll of real dice.")] = False,
    seed: Seed = None,
    party: WithParty = False,
    fight: WhichFight = None,
    campaign: CampaignFile = None,
) -> None:
    """Run a fight in the terminal. It is saved as you go. A side that is given a level plays itself."""
    if (file is None and (auto or party or seed is not None)) or (file is not None and fight is not None):
        raise BadInput(
            "name an encounter to start a fight, with --auto, --party or --seed if you like; or resume one without"
        )
    levels = tactics_given(context)
    if file is None:
        in_play = open_for_play(campaign)
        play_at_the_prompt(in_play, fight_named(in_play, fight), tactics, levels, typed)
    elif auto:
        play_by_tactics(
            open_campaign(campaign).load(file, party, to_start=True).played_by(levels), seed, typed
        )
    else:
        in_play = open_for_play(campaign, create=True)
        resumed = offer_to_resume(in_play, file) if seed is None else None
        play_at_the_prompt(
            in_play, resumed or in_play.start(file, seed, typed, party), tactics, levels, typed, seed
        )


def play_at_the_prompt(
    in_play: "CampaignInPlay",
    fight: "FightInPlay",
    tactics: str | None,
    levels: dict[str, str],
    typed: bool,
    seed: int | None = None,
) -> None:
    from affray.cli.display import is_interactive
    from affray.cli.fight_prompt import FightPrompt
    from affray.dice.stream import seed_of_stage

    fight = FightPrompt(in_play, fight, tactics, levels, typed).play()
    while (step := fight.next_step) and is_interactive() and typer.confirm("Go on now?", default=True):
        fight = in_play.go_on(fight, None if seed is None else seed_of_stage(seed, step.number - 1))
        fight = FightPrompt(in_play, fight, None, {}, typed=False).play()


def offer_to_resume(in_play: "CampaignInPlay", file: str) -> "FightInPlay | None":
    from affray.cli.display import is_interactive

    name = is_interactive() and in_play.campaign.encounters.name_of(file)
    for fight in reversed(in_play.fights):
        if f"{fight.name}: ".startswith(f"{name}: ") and not fight.outcome:
            question = f"Fight {fight} is still open, in round {fight.round}. Resume it?"
            return in_play.fight(fight.id) if typer.confirm(question, default=True) else None
    return None


def play_by_tactics(encounter: "Encounter", seed: int | None, typed: bool) -> None:
    from affray.cli.display import show_fighters, show_lines
    from affray.cli.prompts import Prompts
    from affray.dice.stream import fresh_seed
    from affray.encounters.adventure import Adventure, Stage
    from affray.play.advice import learned_not_solved
    from affray.play.unsaved import UnsavedFight

    seed = fresh_seed() if seed is None else seed
    ask = Prompts().roll if typed else None
    fights: Iterable[tuple[Stage | None, UnsavedFight]]
    if isinstance(encounter, Adventure):
        fights = UnsavedFight.each_of(encounter, seed, ask)
    else:
        fights = [(None, UnsavedFight(encounter, seed, ask))]
    say(f"{encounter.name} ({encounter.ruleset.name}), seed {seed}", "bold")
    for stage, fight in fights:
        if stage:
            say("\n" + "After a rest: " * stage.follows_rest + stage.title, "bold")
        show_lines(fight.play())
        show_fighters(fight.view())
        if fight.learned_from:
            say(learned_not_solved(fight.learned_from), "dim")


@app.command("next")
def next_step(fight: WhichFight = None, seed: Seed = None, campaign: CampaignFile = None) -> None:
    """After a victory in an adventure, take any rest that is due and start its next fight."""
    from affray.cli.display import conclude, show_lines
    from affray.play.seats import GM

    in_play = open_for_play(campaign)
    begun = in_play.go_on(fight_named(in_play, fight, or_just_ended=True), seed)
    say(f"Fight {begun.id}: {begun.name} ({begun.ruleset.name})", "bold")
    show_lines(begun.view(GM).view.log)
    conclude(begun)
