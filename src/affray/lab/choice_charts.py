"""Charts for choosing among several: suggested fights, and a tournament's entrants."""

from collections.abc import Sequence

import altair as alt

from affray.chances import percent
from affray.lab.charts import (
    CHANCE,
    INK,
    PALE,
    RANGE_MARKS,
    READABLE_ON_SHADE,
    WIDTH,
    Chart,
    bars_of,
    basis,
    finished,
    shaded,
)
from affray.lab.ranges import TITLES
from affray.lab.suggest import Suggestion
from affray.lab.tournament import Tournament

MOST_LABELLED = 20


def suggestions_chart(suggestions: Sequence[Suggestion]) -> Chart:
    rows = [
        {"what": f"{number}. {one.title}", "play": TITLES[part], "value": odds.outcomes["victory"]}
        for number, one in enumerate(suggestions, 1)
        for part, odds in one.range.items()
    ]
    base = alt.Chart(alt.InlineData(rows)).encode(
        y=alt.Y("what:N", title=None, sort=None, axis=alt.Axis(labelLimit=220))
    )
    x = alt.X("value:Q", title="Chance of victory", scale=CHANCE, axis=alt.Axis(format="%"))
    marks = alt.Scale(domain=list(TITLES.values()), range=[RANGE_MARKS[part] for part in TITLES])
    legend = alt.Legend(orient="bottom", title=None, columns=2)
    chart = alt.layer(
        base.mark_line(color=PALE, strokeWidth=12).encode(x, detail="what:N"),
        base.mark_point(color=INK, filled=True, size=110, opacity=1).encode(
            x, shape=alt.Shape("play:N", scale=marks, legend=legend)
        ),
    )
    return finished(
        chart.properties(width=WIDTH - 160, height=alt.Step(40)),
        "Each suggestion's range",
        "Best play is learned briefly: the true range is at least as wide.",
    )


def ranking_chart(result: Tournament) -> Chart:
    bars = [(one.name, one.wins, one.margin) for one in result.ranking]
    title = f"{result.entrants.arena.name}: duels won"
    return finished(bars_of(bars, "Share of its duels"), title, basis(list(result.duels.values())))


def matrix_chart(result: Tournament) -> Chart:
    names = [standing.name for standing in result.ranking]
    rows = [
        {"one": one, "other": other, "value": wins, "label": percent(wins, 0)}
        for one, row in result.matrix.items()
        for other, wins in row.items()
    ]
    base = alt.Chart(alt.InlineData(rows)).encode(
        x=alt.X("other:N", title="against", sort=names, axis=alt.Axis(labelAngle=-40)),
        y=alt.Y("one:N", title=None, sort=names),
    )
    layers = [base.mark_rect().encode(color=shaded("Wins"))]
    if len(names) <= MOST_LABELLED:
        layers.append(base.mark_text(fontSize=11).encode(text="label:N", color=READABLE_ON_SHADE))
    width, height = (46, 30) if len(names) <= MOST_LABELLED else (14, 14)
    return finished(
        alt.layer(*layers).properties(width=alt.Step(width), height=alt.Step(height)),
        f"{result.entrants.arena.name}: how often each row wins",
        basis(list(result.duels.values())),
    )
