from typing import TYPE_CHECKING, Annotated

import typer

from affray import limits
from affray.chances import percent
from affray.cli.options import (
    AsJson,
    CampaignFile,
    EncounterName,
    Fights,
    FixedSeed,
    HowToSolve,
    Threads,
    open_campaign,
)
from affray.cli.output import bar, say, say_json, say_table
from affray.cli.progress import progress_shown

if TYPE_CHECKING:
    from affray.engine.results import Odds


app = typer.Typer()


@app.command()
def odds(
    file: EncounterName,
    method: HowToSolve = "auto",
    fights: Fights = None,
    seed: FixedSeed = 0,
    threads: Threads = None,
    round_limit: Annotated[
        int, typer.Option(help="A longer simulated fight is a stalemate.")
    ] = limits.ROUNDS,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The budget for solving exactly.")
    ] = limits.EXACT_MEGABYTES,
    as_json: AsJson = False,
    campaign: CampaignFile = None,
) -> None:
    """Give the chance of each outcome, under standard tactics."""
    with progress_shown() as on_progress:
        from affray.engine.odds import odds

        with open_campaign(campaign) as opened:
            encounter = opened.load(file)
            house_rules = opened.party.house_rules(encounter.ruleset)
        result = odds(
            encounter,
            method,
            fights=fights,
            seed=seed,
            threads=threads,
            round_limit=round_limit,
            memory=memory,
            on_progress=on_progress,
        )
    if as_json:
        say_json(result.as_json())
        return
    say(f"{encounter.name} ({encounter.ruleset.name})", "bold")
    if encounter.party:
        say("Fought by the party, as it stands.")
    if house_rules:
        say(f"With the campaign's house rules: {', '.join(house_rules)}.")
    show_odds(result)


def show_odds(result: "Odds") -> None:
    from affray.lab.summary import fighters_summary

    say()
    possible = [
        (outcome, chance) for outcome, chance in result.outcomes.items() if chance or outcome == "victory"
    ]
    margin = f" ± {percent(result.margin, 2)}" if result.margin else ""
    rows = [(outcome, percent(chance, 2) + margin, bar(chance, 30)) for outcome, chance in possible]
    say_table([("Outcome", "Chance", ""), *rows], right=[1])
    say()
    if result.mean_rounds is None:
        say("The fight never ends." if result.method == "exact" else "No fight ended.")
    else:
        give_or_take = f" ± {result.mean_rounds_margin:.2f}" if result.mean_rounds_margin else ""
        which = "A fight that ends" if result.outcomes["stalemate"] else "The fight"
        say(f"{which} lasts {result.mean_rounds:,.2f}{give_or_take} rounds on average.")
    if result.is_practically_endless:
        say("It practically never ends: at a table it is a stalemate, whatever the chances above.", "bold")
    say()
    say_table(fighters_summary(result).rows, right=[2, 3, 4])
    say()
    if result.left_out:
        say(f"These odds leave out what is secret: {', '.join(result.left_out)}.")
    if result.method == "exact":
        say(f"Method: exact, over all {result.states:,} states of the fight.", "dim")
        return
    say(f"Method: simulate, {result.fights:,} fights with seed {result.seed}. Margins are 95%.", "dim")
    say(
        f"Cut off at {result.round_limit:,} rounds, and counted as stalemates: {result.cut_off:,} fights.",
        "dim",
    )
