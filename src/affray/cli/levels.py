"""The options that say how well each side plays."""

from typing import Annotated, Literal

import typer

LevelName = Literal["careless", "standard", "best"]

HeroesLevel = Annotated[
    LevelName | None, typer.Option("--heroes", case_sensitive=False, help="How well the heroes play.")
]
EnemiesLevel = Annotated[
    LevelName | None, typer.Option("--enemies", case_sensitive=False, help="How well the enemies play.")
]


def tactics_given(context: typer.Context) -> dict[str, str]:
    """By a command's `heroes` and `enemies`, if it has them."""
    return {side: level for side in ("heroes", "enemies") if (level := context.params.get(side))}
