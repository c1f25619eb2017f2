import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from affray import limits
from affray.chances import percent
from affray.cli.options import AsJson, CampaignFile, EncounterName, open_campaign
from affray.cli.output import bar, console, say, say_json, say_table

if TYPE_CHECKING:
    from affray.lab.job import Progress
    from affray.lab.results import Odds

SECONDS_BEFORE_PROGRESS = 0.7

app = typer.Typer()


@app.command()
def odds(
    file: EncounterName,
    method: Annotated[
        Literal["auto", "exact", "simulate"],
        typer.Option(case_sensitive=False, help="auto is exact where that is quick."),
    ] = "auto",
    fights: Annotated[
        int | None,
        typer.Option(help="How many to simulate. Default: 100,000, or fewer if they are very long."),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same numbers.")] = 0,
    threads: Annotated[int | None, typer.Option(help="Default: one for each core.")] = None,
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
        from affray.lab.odds import odds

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
    say()
    table = [["Fighter", "Side", "Standing at the end", "Fled", "Mean HP left"]] + [
        [
            one.name,
            one.side,
            percent(one.standing),
            percent(one.fled),
            f"{one.mean_hp:,.1f} of {one.max_hp:,}",
        ]
        for one in result.fighters
    ]
    if not any(fighter.fled for fighter in result.fighters):
        table = [row[:3] + row[4:] for row in table]
    say_table(table, right=[2, 3, 4])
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


@contextmanager
def progress_shown() -> Iterator[Callable[["Progress"], None]]:
    """On standard error, once the work has taken a moment: a bar on a terminal, else a line a stage."""
    began, stages, live = time.monotonic(), set(), None

    def show(progress: "Progress") -> None:
        nonlocal live
        if time.monotonic() - began < SECONDS_BEFORE_PROGRESS:
            return
        if not sys.stderr.isatty():
            if progress.stage not in stages:
                stages.add(progress.stage)
                print(f"{progress.stage}…", file=sys.stderr, flush=True)
            return
        live = live or stack.enter_context(console(stderr=True).status(""))
        share = f" {bar(progress.done / progress.total)}" if progress.total else ""
        live.update(f"{progress.stage}{share}" + (f" {progress.done:,}" if progress.done else ""))

    try:
        with ExitStack() as stack:
            yield show
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr, flush=True)
        os._exit(130)  # an orderly exit would pull the compiler's libraries from under its thread
