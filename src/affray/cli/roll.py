from typing import Annotated

import typer

from affray.chances import percent
from affray.cli.options import AsJson, CampaignFile, Seed, open_campaign
from affray.cli.output import bar, say, say_json, say_table
from affray.dice.expression import Expression
from affray.dice.notation import parse
from affray.dice.stream import Stream, fresh_seed, seeded
from affray.dice.throw import ShownDie, Throw
from affray.dice.typed import split_rolls, typed_throw
from affray.errors import mistakes_in
from affray.play.rolls import is_not_dice, lone_test_named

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
    dice: Annotated[str | None, typer.Option(help="The real dice that were rolled, such as 3+4.")] = None,
    as_json: AsJson = False,
    campaign: CampaignFile = None,
) -> None:
    """Roll dice, or one of a ruleset's tests, outside any fight.

    \b
    1d8+2d6+3  (1d8+2)*2   sums and products; a comment follows #
    4d6k3  2d20kl  4d6d1   keep the highest or the lowest; drop the lowest
    1d20+5 adv             advantage; dis for disadvantage
    1d6r1  2d6ro<3         reroll until it is not; reroll once
    1d10!  max(1d8!,1d6!)  a top face is rolled again and added; the best of, or min
    10d10>=8               count successes
    d%  d00  d66  4dF      1 to 100; 00 to 99; two d6 as tens and units; Fate dice

    `affray rules` lists the tests.
    """
    stream = seeded(fresh_seed() if seed is None else seed)
    if is_not_dice(words[0]):
        roll_test(words, stream, None if dice is None else split_rolls(dice), odds, as_json, campaign)
        return
    expression = parse(" ".join(words))
    if odds:
        show_distribution(expression, as_json)
        return
    throw = Throw(expression).finish(stream) if dice is None else typed_throw(expression, dice)
    if as_json:
        say_json({"total": throw.total, "dice": [list(map(die_as_json, pool)) for pool in throw.by_pool()]})
    else:
        say(f"{' '.join(words)}: {throw}")


def die_as_json(die: ShownDie) -> dict[str, object]:
    faces, rerolled = ([face for face, gone in die.faces if gone is wanted] for wanted in (False, True))
    return {"faces": faces, "kept": die.kept} | ({"rerolled": rerolled} if rerolled else {})


def show_distribution(expression: Expression, as_json: bool) -> None:
    from affray.dice.distribution import distribution

    spread = distribution(expression)
    chances = spread.as_dict()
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
    from affray.encounters.settings import read_settings
    from affray.engine.lone import roll_lone_test

    ruleset, test = lone_test_named(words[0])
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
