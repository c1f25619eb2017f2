"""Odds, for the GM's eyes."""

from collections.abc import Mapping

from affray.chances import percent, plus_or_minus
from affray.engine.results import Odds, margin_of
from affray.kit.levels import STANDARD, Level, Levels
from affray.play.advice import learned_not_solved
from affray.play.forecast import RunningForecast, best_option, chance_to_survive
from affray.web.live import Node, node
from affray.web.parts.order import gauge

WIDTH, HEIGHT, LEFT, TOP = 250, 80, 32, 6


def margin_text(odds: Odds) -> str:
    return plus_or_minus(odds.margin) if odds.margin else "exact"


def headline(odds: Odds | None, failure: str = "") -> list[Node]:
    if odds is None:
        return [
            node("p.note.pending", failure or "Working out the odds… The first time takes a few seconds.")
        ]
    others = [
        (outcome, chance) for outcome, chance in odds.outcomes.items() if chance and outcome != "victory"
    ]
    places = 0 if odds.margin > 0.005 else 1
    figure = node("strong", percent(odds.outcomes["victory"], places))
    return [
        node("p.headline", figure, " victory ", node("span.note", margin_text(odds))),
        *(
            gauge(outcome.capitalize(), percent(chance, places), chance, "outcome")
            for outcome, chance in others
        ),
    ]


def losses(odds: Odds) -> list[Node]:
    """For an adventure."""
    stages = enumerate(odds.stages or [], 1)
    gauges = [
        gauge(f"Fight {number}", percent(stage.lost), stage.lost, "outcome") for number, stage in stages
    ]
    return [node("p.note", "Where parties are lost:"), *gauges] if gauges else []


def levels_in_words(levels: Levels) -> str:
    manners = {Level.CARELESS: "careless", Level.STANDARD: "on standard tactics", Level.BEST: "at their best"}
    return f"with the heroes {manners[levels.heroes]} and the enemies {manners[levels.enemies]}"


def assumptions(forecast: RunningForecast, is_in_mid_step: bool) -> str:
    levels, learned_from = forecast.levels, forecast.latest and forecast.latest.learned_from
    play = "by standard tactics" if levels == STANDARD else levels_in_words(levels)
    learned = f" {learned_not_solved(learned_from)}" if learned_from else ""
    return f"From {'before this step' if is_in_mid_step else 'here'}, {play}.{learned}"


def outlook(odds: Odds | None) -> list[Node]:
    """For a fight that has not begun."""
    if odds is None:
        return []
    length = f"About {odds.mean_rounds:.0f} rounds." if odds.mean_rounds else "It never ends."
    heroes = [fighter for fighter in odds.fighters if fighter.side == "heroes" and not fighter.is_summoned]
    return [
        node("p.note", f"{length} The chance that each hero is standing at the end:"),
        *(gauge(hero.name, percent(hero.standing, 0), hero.standing, "outcome") for hero in heroes[:12]),
    ]


def option_odds(by_option: Mapping[str, Odds], actor: str, is_hero: bool) -> dict[str, Node]:
    best, notes = best_option(by_option, is_hero), {}
    for option, odds in by_option.items():
        survives = chance_to_survive(odds, actor)
        text = f"victory {percent(odds.outcomes['victory'], 0)} · survives {percent(survives, 0)}"
        margin = (
            f" {plus_or_minus(max(odds.margin, margin_of(survives, odds.fights)))}" if odds.fights else ""
        )
        notes[option] = node(
            "span.chances",
            text + margin,
            option == best and node("span.tag.best", "best" if is_hero else "deadliest"),
        )
    return notes


def line_over_the_fight(forecast: RunningForecast) -> Node | None:
    moments, odds = forecast.moments, forecast.by_entry
    points = [(at, odds[entry].outcomes["victory"]) for at, (entry, _) in enumerate(moments) if entry in odds]
    if len(points) < 2:
        return None

    def place(at: float, chance: float) -> tuple[str, str]:
        return f"{LEFT + WIDTH * at / (len(moments) - 1):.1f}", f"{TOP + HEIGHT * (1 - chance):.1f}"

    grid = [
        part
        for chance in (0, 0.5, 1)
        for y in [place(0, chance)[1]]
        for part in (
            node("line", x1=LEFT, x2=LEFT + WIDTH, y1=y, y2=y),
            node("text", percent(chance, 0), x=LEFT - 4, y=y, dy="0.35em", text_anchor="end"),
        )
    ]
    below, (x, y) = TOP + HEIGHT + 15, place(*points[-1])
    return node(
        "svg.chart",
        grid,
        node("polyline", points=" ".join(",".join(place(*point)) for point in points)),
        node("circle", cx=x, cy=y, r=3),
        node("text", f"round {moments[0].round}", x=LEFT, y=below),
        node("text", f"round {moments[-1].round}", x=LEFT + WIDTH, y=below, text_anchor="end"),
        viewBox=f"0 0 {LEFT + WIDTH + 6} {below + 4}",
        role="img",
        aria_label=f"The chance of victory, from {percent(points[0][1], 0)} to {percent(points[-1][1], 0)}",
    )
