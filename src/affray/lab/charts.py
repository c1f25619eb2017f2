"""Charts. Each is defined once, and saved as PNG, SVG or HTML. None needs colour to be read."""

import base64
import html
import textwrap
from collections.abc import Sequence
from typing import Any

import altair as alt
import vl_convert

from affray.chances import percent, plus_or_minus
from affray.engine.results import Odds, margin_of
from affray.errors import BadInput
from affray.lab.compare import Comparison
from affray.lab.ranges import TITLES, Range
from affray.lab.summary import basis_notes, learning_notes
from affray.lab.sweep import Cell
from affray.lab.variations import value_text

Chart = Any
INK, FILL, PALE, WIDTH = "#2a241d", "#2c6470", "#7fa9b1", 560
MOST_LINES, MOST_BARS, MOST_LABELLED_CELLS = 4, 24, 900
LETTERS_IN_A_LINE = 110
READABLE_ON_SHADE = alt.condition("datum.value > 0.55", alt.value("white"), alt.value("black"))
FORMATS = ("png", "svg", "html")
CHANCE = alt.Scale(domain=[0, 1])
RANGE_MARKS = {
    "standard": "M-0.2,-1.6H0.2V1.6H-0.2Z",
    "heroes_careless": "circle",
    "heroes_best": "triangle-right",
    "enemies_best": "triangle-left",
}


def sweep_chart(name: str, cells: Sequence[Cell]) -> Chart:
    names = list(cells[0].values)
    if len(names) > 2:
        raise BadInput("a chart can show one or two things that vary, not more")
    rows = [
        {
            "x": _plain(cell.values[names[0]]),
            "by": value_text(cell.values[names[-1]]),
            **_span(cell.outcomes["victory"], cell.margin),
        }
        for cell in cells
    ]
    margin = max(cell.margin for cell in cells)
    note = basis(cells) + f" The widest is {plus_or_minus(margin)}." * bool(margin)
    base, series = alt.Chart(alt.InlineData(rows)), list(dict.fromkeys(row["by"] for row in rows))
    if len(names) == 2 and len(series) > MOST_LINES:
        return finished(_heat_map(base, names, rows, len(series)), f"{name}: chance of victory (%)", note)
    is_number = all(type(row["x"]) is int for row in rows)
    x = (
        alt.X(
            "x:Q",
            title=names[0],
            scale=alt.Scale(zero=False, nice=False),
            axis=alt.Axis(format="d", tickMinStep=1),
        )
        if is_number
        else alt.X("x:N", title=names[0], sort=None, axis=alt.Axis(labelAngle=0))
    )
    y = alt.Y("value:Q", title="Chance of victory", scale=CHANCE, axis=alt.Axis(format="%"))
    line, points = (
        base.mark_line(color=FILL).encode(x, y),
        base.mark_point(color=INK, filled=True, size=45).encode(x, y),
    )
    if len(names) == 2:
        line = line.encode(detail="by:N")
        points = points.encode(shape=alt.Shape("by:N", title=names[1], sort=series)).mark_point(
            color=INK, size=55
        )
    margins = base.mark_rule(color=INK).encode(x, y="low:Q", y2="high:Q")
    return finished(
        alt.layer(line, margins, points).properties(width=WIDTH, height=300),
        f"{name}: chance of victory",
        note,
    )


def outcomes_chart(name: str, odds: Odds) -> Chart:
    bars = [
        (outcome, chance, odds.margin)
        for outcome, chance in odds.outcomes.items()
        if chance or outcome == "victory"
    ]
    return finished(bars_of(bars, "Chance"), f"{name}: how it ends", basis([odds]))


def range_chart(name: str, found: Range) -> Chart:
    chances = {part: odds.outcomes["victory"] for part, odds in found.items()}
    labels = {f"{TITLES[part]}: {percent(chance)}": chance for part, chance in chances.items()}
    rows = [{"what": label, "value": chance} for label, chance in labels.items()]
    base = alt.Chart(alt.InlineData(rows))
    x = alt.X("value:Q", title="Chance of victory", scale=CHANCE, axis=alt.Axis(format="%"))
    shapes = alt.Scale(domain=list(labels), range=[RANGE_MARKS[part] for part in found])
    legend = alt.Legend(orient="bottom", columns=2, labelFontSize=12, labelLimit=320)
    bar = base.mark_rule(color=PALE, strokeWidth=18).encode(x="min(value):Q", x2="max(value):Q")
    marks = base.mark_point(color=INK, filled=True, size=150, opacity=1).encode(
        x, shape=alt.Shape("what:N", title=None, scale=shapes, legend=legend)
    )
    note = " ".join(learning_notes(list(found.values()))[:1]) or "Best play is exact."
    return finished(
        alt.layer(marks, bar, marks).properties(width=WIDTH, height=40), f"{name}: the range", note
    )


def risk_chart(name: str, odds: Odds) -> Chart:
    fighters = [one for one in odds.fighters if one.joined]
    risks = [(f"{one.name} ({one.side})", one.falls) for one in fighters[:MOST_BARS]]
    bars = [(who, risk, margin_of(risk, odds.fights) if odds.fights else 0) for who, risk in risks]
    note = basis([odds]) + f" The first {MOST_BARS} fighters." * (len(fighters) > MOST_BARS)
    return finished(bars_of(bars, "Chance of being taken out"), f"{name}: each fighter's risk", note)


def stages_chart(name: str, odds: Odds) -> Chart:
    """A bar for each fight of an adventure, of the parties that reach it, with those that it stops marked off."""
    parts, rows = ["Win it", "Are lost here"], list[dict[str, Any]]()
    for number, stage in enumerate(odds.stages or [], 1):
        fight = {"what": "Rest, then " * stage.follows_rest + f"{number}. {stage.name}"}
        lost = f"{percent(stage.lost)} lost" if stage.reached else "never reached"
        rows.append(fight | {"part": parts[0], "from": 0, "to": stage.won, "label": ""})
        rows.append(fight | {"part": parts[1], "from": stage.won, "to": stage.reached, "label": lost})
    base = alt.Chart(alt.InlineData(rows)).encode(
        y=alt.Y("what:N", title=None, sort=None, axis=alt.Axis(labelLimit=320))
    )
    x = alt.X("from:Q", title="Share of the parties that set out", scale=CHANCE, axis=alt.Axis(format="%"))
    shade = alt.Color(
        "part:N",
        title=None,
        scale=alt.Scale(domain=parts, range=[PALE, INK]),
        legend=alt.Legend(orient="bottom"),
    )
    chart = alt.layer(
        base.mark_bar().encode(x, x2="to:Q", color=shade),
        base.mark_text(align="left", dx=5, color=INK).encode(x="to:Q", text="label:N"),
    ).properties(width=WIDTH - 80, height=alt.Step(22))
    return finished(chart, f"{name}: where parties are lost", basis([odds]))


def length_chart(name: str, lengths: Sequence[int]) -> Chart:
    """`lengths` counts the fights that ended in each round."""
    total, ended, last = sum(lengths), 0, 0
    while ended < 0.999 * total:
        last += 1
        ended += lengths[last]
    first = next(number for number, fights in enumerate(lengths) if fights)
    size = (last - first) // 60 + 1
    shares = [(start, sum(lengths[start : start + size]) / total) for start in range(first, last + 1, size)]
    rows = [
        {"from": start - 0.45, "to": start + size - 0.55, "x": start + (size - 1) / 2, "zero": 0}
        | _span(share, margin_of(share, total))
        for start, share in shares
    ]
    base = alt.Chart(alt.InlineData(rows))
    x = alt.X(
        "from:Q",
        title="Rounds",
        scale=alt.Scale(zero=False, nice=False),
        axis=alt.Axis(format="d", tickMinStep=1, grid=False),
    )
    y = alt.Y("value:Q", title="Share of the fights that end", axis=alt.Axis(format="%"))
    bars, margins = (
        base.mark_rect(color=PALE).encode(x, y, x2="to:Q", y2="zero:Q"),
        base.mark_rule(color=INK).encode(x="x:Q", y="low:Q", y2="high:Q"),
    )
    note = f"From {total:,} simulated fights, but for the longest 0.1%; margins are 95%."
    return finished(
        alt.layer(bars, margins).properties(width=WIDTH, height=220), f"{name}: how long it lasts", note
    )


def effects_chart(title: str, comparisons: Sequence[Comparison]) -> Chart:
    shown = [one for one in comparisons if one.is_beyond_margin()][:MOST_BARS] or comparisons[:MOST_BARS]
    rows = [
        {"what": one.what, "label": f"{100 * one.difference():+z.1f}", "value": 100 * one.difference()}
        | {"low": 100 * (one.difference() - one.margin()), "high": 100 * (one.difference() + one.margin())}
        for one in shown
    ]
    x = alt.X("value:Q", title="Change in the chance of victory (percentage points)")
    return finished(labelled_bars(rows, x), title, basis([one.second for one in shown]))


def as_file(chart: Chart, format_name: str) -> bytes:
    spec = chart.to_dict(validate=False)
    if format_name == "png":
        return vl_convert.vegalite_to_png(spec, scale=2)
    if format_name == "svg":
        return vl_convert.vegalite_to_svg(spec).encode()
    return page(spec["title"]["text"], as_figure(chart)).encode()


def as_figure(chart: Chart) -> str:
    png = base64.b64encode(as_file(chart, "png")).decode()
    link = f'<a download="chart.png" href="data:image/png;base64,{png}">Save as PNG</a>'
    return f"<figure>{as_file(chart, 'svg').decode()}<figcaption>{link}</figcaption></figure>"


def page(title: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<style>
body {{ max-width: 50rem; margin: 2rem auto; padding: 0 1rem; color: {INK}; background: #fff; font: 1rem/1.5 system-ui, sans-serif }}
h1, h2 {{ font-family: Georgia, serif; line-height: 1.2; overflow-wrap: anywhere }} h2 {{ margin-top: 2.2rem }}
figure {{ margin: 1rem 0 }} svg {{ max-width: 100%; height: auto }} a {{ color: #a63d24; font-size: .85rem }}
table {{ display: block; overflow-x: auto; border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .2rem 1.5rem .2rem 0; text-align: left; border-bottom: 1px solid #d6cab1 }}
</style>
{body}
</html>
"""


def basis(results: Sequence[Odds]) -> str:
    return " ".join(basis_notes(results))


def _plain(value: Any) -> Any:
    return value if type(value) is int else value_text(value).replace("_", " ")


def _span(chance: float, margin: float) -> dict[str, Any]:
    return {"value": chance, "low": max(0, chance - margin), "high": min(1, chance + margin)}


def bars_of(bars: Sequence[tuple[str, float, float]], title: str) -> Chart:
    rows = [
        {"what": what, "label": percent(chance), **_span(chance, margin)} for what, chance, margin in bars
    ]
    return labelled_bars(rows, alt.X("value:Q", title=title, scale=CHANCE, axis=alt.Axis(format="%")))


def labelled_bars(rows: list[dict[str, Any]], x: alt.X) -> Chart:
    base = alt.Chart(alt.InlineData([row | {"end": max(0, row["high"])} for row in rows]))
    base = base.encode(y=alt.Y("what:N", title=None, sort=None, axis=alt.Axis(labelLimit=320)))
    return alt.layer(
        base.mark_bar(color=PALE).encode(x),
        base.mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dx=5, color=INK).encode(x="end:Q", text="label:N"),
    ).properties(width=WIDTH - 80, height=alt.Step(22))


def shaded(title: str) -> alt.Color:
    shade = alt.Scale(domain=[0, 1], range=["#f6f1e4", "#12343b"], interpolate="lab")
    return alt.Color("value:Q", title=title, scale=shade, legend=alt.Legend(format="%"))


def _heat_map(base: Any, names: list[str], rows: list[dict[str, Any]], across: int) -> Chart:
    down = len(rows) // across
    base = base.encode(
        x=alt.X("by:O", title=names[1], sort=None, axis=alt.Axis(labelAngle=0, labelOverlap=True)),
        y=alt.Y("x:O", title=names[0], sort=None, axis=alt.Axis(labelOverlap=True)),
    )
    layers = [base.mark_rect().encode(color=shaded("Victory"))]
    if len(rows) <= MOST_LABELLED_CELLS:
        figures = base.transform_calculate(figure="round(100 * datum.value)").mark_text(fontSize=10)
        layers.append(figures.encode(text="figure:Q", color=READABLE_ON_SHADE))
    return alt.layer(*layers).properties(
        width=min(900, max(360, 28 * across)), height=min(700, max(160, 22 * down))
    )


def finished(chart: Chart, title: str, note: str) -> Chart:
    heading = alt.Title(
        title,
        subtitle=textwrap.wrap(note, LETTERS_IN_A_LINE),
        anchor="start",
        fontSize=15,
        subtitleColor="#675d4f",
        offset=10,
        limit=900,
    )
    return chart.properties(title=heading, padding=14).configure_axis(
        labelFontSize=11, titleFontSize=12, gridColor="#e8e2d4"
    )
