"""Suggestions and tournaments, as a worker runs them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

from affray.campaign.monsters import Monster
from affray.lab.entrants import Entrants
from affray.lab.executor import Options
from affray.lab.portable import PortableEncounter
from affray.lab.suggest import suggest, suggestion_summary, suggestions_summary
from affray.lab.tournament import builds_summary, matrix_summary, ranking_summary, tournament
from affray.web.lab.tasks import Offer, Shown, png_of


def suggesting(
    party: PortableEncounter,
    monsters: Sequence[Monster],
    asked: Mapping[str, Any],
    **options: Unpack[Options],
) -> Iterator[Shown]:
    found = suggest(party.read_without_enemies(), monsters=monsters, **asked, **options)
    overall = suggestions_summary(found)
    if not found[0].reached:
        yield Shown(overall)
    for number, one in enumerate(found, 1):
        yield Shown(
            suggestion_summary(one, number, with_range=False), offer=Offer(one.title, one.source, one.range)
        )
    if found[0].reached:
        from affray.lab.choice_charts import suggestions_chart  # Altair is slow to import

        picture = png_of(suggestions_chart(found))
        yield Shown(overall, picture, (("suggestions.png", picture),))


def playing_tournament(
    arena: PortableEncounter,
    sheets: tuple[dict[str, Any], ...],
    notes: tuple[str, ...],
    asked: Mapping[str, Any],
    **options: Unpack[Options],
) -> Iterator[Shown]:
    from affray.lab.choice_charts import matrix_chart, ranking_chart

    result = tournament(Entrants(arena.read_without_enemies(), sheets, notes), **asked, **options)
    if result.builds:
        yield Shown(builds_summary(result))
    for summary, chart, file in (
        (ranking_summary(result), ranking_chart, "ranking.png"),
        (matrix_summary(result), matrix_chart, "matrix.png"),
    ):
        picture = png_of(chart(result))
        yield Shown(summary, picture, ((file, picture),))
