from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from affray import limits
from affray.chances import percent
from affray.cli.files import require_chart, write_chart
from affray.cli.odds_options import OddsOptions
from affray.cli.option_groups import with_option_groups
from affray.cli.options import (
    AsJson,
    CampaignFile,
    Force,
    WithParty,
    open_campaign,
    open_fight,
)
from affray.cli.output import bar, say, say_json, say_summary, say_table
from affray.cli.party import say_party_notes
from affray.cli.progress import progress_shown
from affray.errors import BadInput, TooLarge

if TYPE_CHECKING:
    from affray.engine.effort import Effort
    from affray.engine.results import Odds
    from affray.kit import Ruleset
    from affray.play.fight import FightInPlay


app = typer.Typer()


@app.command()
@with_option_groups
def odds(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="An encounter or an adventure: a file, a saved one, or a sample."
        ),
    ] = None,
    *,
    fight: Annotated[
        str | None,
        typer.Option(
            "--fight", metavar="FIGHT", help="From where this open fight stands, and for each action."
        ),
    ] = None,
    party: WithParty = False,
    how: OddsOptions,
    round_limit: Annotated[
        int, typer.Option(help="A longer simulated fight is a stalemate.")
    ] = limits.ROUNDS,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The budget for solving exactly.")
    ] = limits.EXACT_MEGABYTES,
    chart: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also draw how it ends, or where parties are lost: .png, .svg or .html."
        ),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
    campaign: CampaignFile = None,
) -> None:
    """Give the chance of each outcome by standard tactics, then from careless to best play; or at the levels given."""
    if (file is None) == (fight is None) or (party and fight):
        raise BadInput("name an encounter, with --party if you like, or else an open fight with --fight")
    if chart and fight:
        raise BadInput("a chart is of an encounter or an adventure, and not of an open fight")
    require_chart(chart, force)

    from affray.cli.rough import RoughFigure
    from affray.engine.effort import Effort
    from affray.engine.job import run_with_progress
    from affray.engine.odds import threads_to_use, work_out
    from affray.referee.trial import is_untried

    effort = Effort(
        method=how.method, fights=how.fights, seed=how.seed, round_limit=round_limit, memory=memory
    )
    tactics, threads = how.tactics, threads_to_use(how.threads)
    if file is None:
        odds_of_open_fight(open_fight(campaign, fight), tactics, effort, threads, as_json)
        return
    with progress_shown() as on_progress, with_the_other_method(how.method):
        with open_campaign(campaign) as opened:
            encounter = opened.load(file, party).played_by(tactics)
            if encounter.party:
                say_party_notes(opened, encounter.ruleset)
            house_rules = opened.party.house_rules(encounter.ruleset)
        first_effort = replace(effort, habits=encounter.levels.anyone_is_best and not as_json)
        rough = RoughFigure.of_encounter(encounter, effort)
        if is_untried(encounter):  # the trial comes before the compiler, and is a wait too
            rough.show()
        work = partial(work_out, encounter, first_effort, threads)
        result = run_with_progress(work, rough.when_compiling(on_progress))
    if chart:
        from affray.lab.charts import outcomes_chart, stages_chart

        drawn = (stages_chart if result.stages else outcomes_chart)(encounter.name, result)
        write_chart(chart, drawn)
    if as_json:
        say_json(result.as_json())
        return
    say(f"{encounter.name} ({encounter.ruleset.name})", "bold")
    if encounter.party:
        say("Fought by the party, as it stands.")
    if house_rules:
        say(f"With the campaign's house rules: {', '.join(house_rules)}.")
    show_odds(result, encounter.ruleset)
    from affray.cli.ranges import show_other_play

    show_other_play(encounter, result, effort, threads, with_range=not tactics)


@contextmanager
def with_the_other_method(method: str) -> Iterator[None]:
    try:
        yield
    except TooLarge as error:
        if method != "exact":
            raise
        raise TooLarge(f"{error}: use the other method (--method simulate)") from None


def odds_of_open_fight(
    fight: "FightInPlay", tactics: dict[str, str], effort: "Effort", threads: int, as_json: bool
) -> None:
    from affray.cli.rough import RoughFigure
    from affray.engine.job import run_with_progress
    from affray.play.forecast import chance_to_survive, odds_from, position_of
    from affray.play.settings import levels_named

    with progress_shown() as on_progress, with_the_other_method(effort.method):
        levels = fight.levels_in_odds(levels_named(tactics))
        position = position_of(fight)
        rough = RoughFigure(lambda: position.game().fight, levels, effort)
        work = partial(odds_from, position, effort, threads, levels=levels)
        result = run_with_progress(work, rough.when_compiling(on_progress))
    if as_json:
        say_json({"fight": fight.id} | result.as_json())
        return
    wanted = fight.awaited and {"roll": "a roll", "answer": "an answer"}.get(fight.awaited.kind)
    when = f"from before the step that waits for {wanted}" if wanted else "from where it stands"
    say(f"Fight {fight.id}: {fight.name} ({fight.ruleset.name}), {when}", "bold")
    show_odds(result.odds, fight.ruleset)
    if actor := result.actor:
        best = result.best
        rows = [
            (
                option,
                percent(odds.outcomes["victory"], 2) + f" ± {percent(odds.margin, 2)}" * bool(odds.margin),
                percent(chance_to_survive(odds, actor.name), 1),
                ("best" if actor.is_hero else "deadliest") * (option == best),
            )
            for option, odds in result.by_option.items()
        ]
        say()
        say_table([(f"If {actor.name} chooses", "Victory", "It survives", ""), *rows], right=[1, 2])


def show_odds(result: "Odds", ruleset: "Ruleset") -> None:
    from affray.lab.adventures import growth_summary, stages_summary
    from affray.lab.summary import fighters_summary, learning_notes, levels_note, unit_of

    for note in filter(None, [levels_note(result), *learning_notes([result])]):
        say(note)
    say()
    possible = [
        (outcome, chance) for outcome, chance in result.outcomes.items() if chance or outcome == "victory"
    ]
    margin = f" ± {percent(result.margin, 2)}" if result.margin else ""
    rows = [(outcome, percent(chance, 2) + margin, bar(chance, 30)) for outcome, chance in possible]
    say_table([("Outcome", "Chance", ""), *rows], right=[1])
    say()
    say(f"Nobody falls in {percent(result.nobody_falls, 2)} of {unit_of(result)}.")
    if result.stages:
        say()
        say_summary(stages_summary(result, ruleset))
    elif result.mean_rounds is None:
        say("The fight never ends." if result.method == "exact" else "No fight ended.")
    else:
        give_or_take = f" ± {result.mean_rounds_margin:.2f}" if result.mean_rounds_margin else ""
        which = "A fight that ends" if result.outcomes["stalemate"] else "The fight"
        say(f"{which} lasts {result.mean_rounds:,.2f}{give_or_take} rounds on average.")
    if result.is_practically_endless:
        say("It practically never ends: at a table it is a stalemate, whatever the chances above.", "bold")
    say()
    say_table(fighters_summary(result, ruleset).rows, right=[2, 3, 4, 5])
    say()
    if result.stages:
        say_summary(growth_summary(result))
        say()
    if result.left_out:
        say(f"These odds leave out what is secret: {', '.join(result.left_out)}.")
    if result.method == "exact":
        say(f"Method: exact, over all {result.states:,} states of the fight.", "dim")
        return
    say(
        f"Method: simulate, {result.fights:,} {unit_of(result)} with seed {result.seed}. Margins are 95%.",
        "dim",
    )
    say(
        f"Cut off at {result.round_limit:,} rounds, and counted as stalemates: {result.cut_off:,} fights.",
        "dim",
    )
