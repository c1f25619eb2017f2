"""The options of every command that works out odds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from affray.cli.levels import EnemiesLevel, HeroesLevel
from affray.cli.progress import progress_shown

if TYPE_CHECKING:
    from affray.lab.executor import Options


@dataclass(frozen=True)
class OddsOptions:
    heroes: HeroesLevel = None
    enemies: EnemiesLevel = None
    method: Annotated[
        Literal["auto", "exact", "simulate"],
        typer.Option(case_sensitive=False, help="auto is exact where that is quick."),
    ] = "auto"
    fights: Annotated[int | None, typer.Option(help="How many to simulate, where odds are not exact.")] = None
    seed: Annotated[int, typer.Option(help="The same seed gives the same numbers.")] = 0
    threads: Annotated[int | None, typer.Option(help="Default: one for each core.")] = None

    @property
    def tactics(self) -> dict[str, str]:
        return {side: level for side, level in (("heroes", self.heroes), ("enemies", self.enemies)) if level}

    @contextmanager
    def at_work(self, when_stopped: str = "Stopped.") -> Iterator["Options"]:
        """As the lab's tools take them, with their progress shown."""
        with progress_shown(when_stopped) as on_progress:
            yield {
                "method": self.method,
                "fights": self.fights,
                "seed": self.seed,
                "threads": self.threads,
                "tactics": self.tactics,
                "on_progress": on_progress,
            }
