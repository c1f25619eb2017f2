"""An encounter's range as one bar, and getting it without holding anything up."""

from collections.abc import Callable, Mapping
from functools import cache

from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.effort import Effort
from affray.engine.results import Odds
from affray.lab.forecast import RangeForecast, RangeQuestion, forecast_ranges
from affray.lab.portable import PortableEncounter
from affray.lab.ranges import TITLES, Range
from affray.web.live import Node, node
from affray.web.tab import Tab
from affray.web.table_server import TableServer

RANGES_KEPT = 500
SHORT_TITLES = {"enemies_best": "enemies' best", "heroes_careless": "careless", "heroes_best": "heroes' best"}


@cache
def _ranges_of(server: TableServer) -> dict[tuple[str, Effort], RangeForecast]:
    return {}


class Ranges:
    """One page's, by digest. They are worked out in the lab's process, and kept for every page."""

    def __init__(self, tab: Tab, effort: Effort, redraw: Callable[[], None]) -> None:
        self.tab, self.effort, self.redraw = tab, effort, redraw
        self.known, self.channel = _ranges_of(tab.server), (tab.client.id, "ranges")
        self.awaited: set[str] = set()

    def get(self, digest: str | None) -> RangeForecast | None:
        return self.known.get((digest or "", self.effort))

    def want(self, wanted: Mapping[str, tuple[Encounter, Odds]]) -> None:
        """Each with its standard odds. Work on any others stops."""
        missing = [digest for digest in wanted if not self._is_settled(digest)]
        if self.awaited == set(missing):
            return
        self.awaited, worker = set(missing), self.tab.server.lab_worker
        worker.drop(self.channel)
        if missing:
            questions = [
                RangeQuestion(each, PortableEncounter.of(wanted[each][0]), wanted[each][1])
                for each in missing
            ]
            worker.ask(self.channel, self._hear, forecast_ranges, questions, self.effort)

    def _is_settled(self, digest: str) -> bool:
        known = self.get(digest)
        return bool(known and known.is_final and not known.failure)

    def _hear(self, news: RangeForecast | str) -> None:
        if isinstance(news, str):
            for digest in list(self.awaited):
                self._hear(RangeForecast(digest, {}, is_final=True, failure=news))
            return
        if not self._is_settled(news.digest):  # another page may be further on
            self.known[news.digest, self.effort] = news
        for oldest in list(self.known)[:-RANGES_KEPT]:
            del self.known[oldest]
        if news.is_final:
            self.awaited.discard(news.digest)
        if self.tab in self.tab.server.tabs:
            self.redraw()
        else:
            self.tab.server.lab_worker.drop(self.channel)


def range_bar(forecast: RangeForecast | None, standard: Odds | None) -> Node:
    """It takes the same room before anything is known, so that nothing moves under a finger."""
    found: Range = {**(forecast.found if forecast else {}), **({"standard": standard} if standard else {})}
    chances = {part: odds.outcomes["victory"] for part, odds in found.items()}
    lowest, highest = min(chances.values(), default=0), max(chances.values(), default=0)
    spoken = ", ".join(f"{TITLES[part]} {percent(chance, 0)}" for part, chance in chances.items())
    track = node(
        ".track",
        node(".span", style=f"left: {lowest:.1%}; width: {highest - lowest:.1%}"),
        [node(f".mark.{part}", style=f"left: {chance:.1%}") for part, chance in chances.items()],
        role="img",
        aria_label=f"The range of victory: {spoken or 'not known yet'}",
    )
    if forecast and forecast.failure:
        return node(".range", track, node("p.note", f"No range: {forecast.failure}"))
    key = [
        node(
            "span",
            node(f"i.mark.{part}"),
            node("b", percent(chances[part], 0) if part in chances else "…"),
            node("span", title),
        )
        for part, title in SHORT_TITLES.items()
    ]
    is_learned = any(odds.learned_from for odds in found.values())
    return node(
        ".range",
        track,
        node(".key", key),
        title=spoken + ". Best play is learned, so the true best is at least this good." * is_learned,
        aria_busy=not (forecast and forecast.is_final) and "true",
    )
