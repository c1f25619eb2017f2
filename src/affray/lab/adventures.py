"""An adventure's odds, in words and tables."""

from affray.chances import percent
from affray.engine.results import Odds
from affray.kit import Ruleset
from affray.lab.summary import Summary


def stages_summary(odds: Odds, ruleset: Ruleset) -> Summary:
    stages = odds.stages or []
    health = "Wounds to spare" if ruleset.wounds else "HP at start"
    rows = [["Fight", "Reached", "Won", "If reached", "Lost here", health, "Rounds"]]
    for number, stage in enumerate(stages, 1):
        rows += [["rest", *[""] * 6]] * stage.follows_rest
        rows.append(
            [
                f"{number}. {stage.name}",
                percent(stage.reached),
                percent(stage.won),
                "" if stage.won_if_reached is None else percent(stage.won_if_reached),
                percent(stage.lost),
                *("" if mean is None else f"{mean:,.1f}" for mean in (stage.mean_hp, stage.mean_rounds)),
            ]
        )
    number, worst = max(enumerate(stages, 1), key=lambda each: each[1].lost)
    note = f"Most are lost in fight {number}: {percent(worst.lost)} of all that set out."
    return Summary("Where parties are lost", rows, [note] if worst.lost else [])


def growth_summary(odds: Odds) -> Summary:
    keys = list(dict.fromkeys(key for hero in odds.fighters for key in hero.growth))
    rows = [["", *(hero.name for hero in odds.fighters)]] + [
        [key.replace("_", " "), *(f"{hero.growth.get(key, 0):+z,.2f}" for hero in odds.fighters)]
        for key in keys
    ]
    notes = ["These are means over all runs, won or lost." if keys else "No number on any sheet changes."]
    notes += [f"A run wins {odds.mean_gold:,.0f} gold on average."] * bool(odds.mean_gold)
    return Summary("How the sheets grow", rows if keys else [], notes)
