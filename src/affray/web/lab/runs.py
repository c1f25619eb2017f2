"""What the lab has been asked, and has answered. The server keeps it, so that it outlasts any page."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.engine.job import Progress
from affray.kit.levels import STANDARD
from affray.lab.portable import PortableEncounter
from affray.web.lab.tasks import Shown, Task, answer
from affray.web.tab import Tab
from affray.web.table_server import TableServer

RUNS_KEPT = 40


class View(NamedTuple):
    """One tool on one encounter. Each has a form and a run of its own."""

    tool: str = ""
    subject: str = ""


class Question(NamedTuple):
    task: Task
    subjects: tuple[str, ...]
    arguments: tuple[Any, ...] = ()
    sources: tuple[str, ...] = ()
    """The keys of what its arguments were made from."""

    @property
    def basis(self) -> tuple[str, ...]:
        return self.subjects + self.sources


@dataclass(eq=False)
class Run:
    question: Question
    digests: list[str]
    """Of its question's basis, as that was when it was asked for."""
    progress: Progress | None = Progress("Starting")  # noqa: RUF009
    """None once it has stopped."""
    parts: dict[str, Shown] = field(default_factory=dict)
    """By title, since a task whose process dies is run again from its start."""
    failure: str = ""
    is_cancelled: bool = False
    kept: dict[str, Source] = field(default_factory=dict)
    """The encounters that were saved from it, by the text that it offered."""


class LabState:
    def __init__(self, server: TableServer) -> None:
        self.server = server
        self.last_view = View()
        self.with_party: set[str] = set()
        """The subjects that the party is to fight, in place of their own heroes."""
        self.levels = STANDARD.as_json()
        self.forms = defaultdict[View, dict[str, Any]](dict)
        self.runs: dict[View, Run] = {}
        self.on_news: dict[Tab, Callable[[], None]] = {}

    def start(
        self, view: View, question: Question, encounters: Sequence[Encounter], digests: list[str]
    ) -> None:
        self.runs.pop(view, None)
        self.runs[view] = run = Run(question, digests)
        for oldest in list(self.runs)[:-RUNS_KEPT]:
            self.forget(oldest)
        portable = [PortableEncounter.of(encounter) for encounter in encounters]
        self.server.lab_worker.ask(
            view, partial(self._hear, run), answer, question.task, portable, question.arguments
        )

    def cancel(self, view: View) -> None:
        self.server.lab_worker.drop(view)
        if (run := self.runs.get(view)) and run.progress:
            run.progress, run.is_cancelled = None, True

    def forget(self, view: View) -> None:
        self.server.lab_worker.drop(view)
        self.runs.pop(view, None)

    def _hear(self, run: Run, news: Progress | Shown | str | None) -> None:
        if isinstance(news, Shown):
            run.parts[news.summary.title] = news
        elif isinstance(news, str):
            run.progress, run.failure = None, news
        else:
            run.progress = news
        self.on_news = {tab: show for tab, show in self.on_news.items() if tab in self.server.tabs}
        for show in self.on_news.values():
            show()


@cache
def lab_of(server: TableServer) -> LabState:
    return LabState(server)
