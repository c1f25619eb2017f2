import re
from typing import Annotated

import typer

from affray.chances import percent
from affray.cli.options import AsJson, CampaignFile, Seed, open_campaign
from affray.cli.output import bar, say, say_json, say_table
from affray.dice import free
from affray.dice.notation import Expression, parse
from affray.dice.stream import Stream, fresh_seed, seeded
from affray.errors import BadInput
from affray.spelling import suggestion

SMALLEST_CHANCE_LISTED = 5e-6
MOST_ROWS = 200

app = typer.Typer()


@app.command(context_settings={"ignore_unknown_options": True})
def roll(
    words: Annotated[list[str], typer.Argument(metavar="DICE | TEST KEY=VALUE...", show_default=False)],
    odds: Annotated[
        bool, typer.Option("--odds", help="Show the chance of each total, and do not roll.")
    ] = False,
    seed: Seed = None,
    dice: Annotated[str | None, typer.Option(help="For a test: the real dice that were rolled.")] = None,
    as_json: AsJson = False,
    campaign: CampaignFile = None,
) -> None:
    """Roll dice, or one of a ruleset's tests, outside any fight.

    \b
    2d6+1d4-1   sums
    4d6k3       keep the highest 3; kl keeps the lowest, d or dl drops the lowest, dh the highest
    3d6!        a die that shows its top face is rolled again, and added
    d%  d00     1 to 100; a red and a white d10, 00 to 99

    `affray rules` lists the tests.
    """
    stream = seeded(fresh_seed() if seed is None else seed)
    if re.fullmatch(r"[a-z_-]{3,}", words[0], re.IGNORECASE):
        roll_test(words, stream, None if dice is None else dice.split(), odds, as_json, campaign)
        return
    if dice is not None:
        raise BadInput("--dice is for a ruleset's test")
    expression = parse(" ".join(words))
    if odds:
        show_distribution(expression, as_json)
    elif as_json:
        rolled = free.roll(expression, stream)
        say_json({"total": rolled.total, "dice": [[vars(die) for die in term] for term in rolled.dice]})
    else:
        say(f"{' '.join(words)}: {free.roll(expression, stream)}")


def show_distribution(expression: Expression, as_json: bool) -> None:
    from affray.dice.distribution import distribution

    spread = distribution(expression)
    chances = spread.totals()
    if as_json:
        say_json({"mean": spread.mean, "chances": chances})
        return
    totals = list(chances)
    if len(totals) > 50:
        least = SMALLEST_CHANCE_LISTED * max(chances.values())
        likely = [total for total in totals if chances[total] >= least]
        totals = [total for total in totals if likely[0] <= total <= likely[-1]]
    size = -(-len(totals) // MOST_ROWS)
    groups = [totals[start : start + size] for start in range(0, len(totals), size)]
    shares = [sum(chances[total] for total in group) for group in groups]
    at_least, rows = sum(chance for total, chance in chances.items() if total >= totals[0]), []
    for group, share in zip(groups, shares, strict=True):
        label = str(group[0]) if len(group) == 1 else f"{group[0]} to {group[-1]}"
        rows.append(
            (label, percent(share, 2), percent(at_least, 2), bar(share / max(shares), 30).rstrip("░"))
        )
        at_least -= share
    say_table([("Total", "Chance", "At least", ""), *rows], right=[0, 1, 2])
    say(f"Mean {spread.mean:,.2f}." + (" The rarest totals are not listed." * (len(totals) < len(chances))))


def roll_test(
    words: list[str],
    stream: Stream,
    typed: list[str] | None,
    only_odds: bool,
    as_json: bool,
    campaign: CampaignFile,
) -> None:
    from affray.encounters.files import mistakes_in
    from affray.encounters.settings import read_settings
    from affray.engine.lone import roll_lone_test
    from affray.plugins.catalogue import lone_tests

    offered = lone_tests()
    if words[0].casefold() not in offered:
        raise BadInput(
            f"{words[0]!r} is neither dice, such as 2d6+1, nor a test: {suggestion(words[0], offered)}"
        )
    ruleset, test = offered[words[0].casefold()]
    with open_campaign(campaign) as opened:
        house_rules = opened.party.house_rules(ruleset)
    with mistakes_in(words[0]):
        result = roll_lone_test(ruleset, test, read_settings(words[1:]), house_rules, stream, typed)
    told = [line.text for line in result.lines]
    if as_json:
        say_json(
            {"chance": result.chance} | ({} if only_odds else {"succeeded": result.succeeded, "log": told})
        )
        return
    for text in [] if only_odds else told:
        say(text)
    say(f"The chance that {test.success}: {percent(result.chance)}.")
