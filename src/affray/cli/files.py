"""Writing the file that a command was asked for."""

from pathlib import Path
from typing import Annotated, Any

import typer

from affray.cli.output import say
from affray.errors import BadInput

ChartFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw it: .png, .svg or .html.")]
OutputFile = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it there, and do not print it.")
]


def require_free(path: Path | None, force: bool) -> None:
    """Before the work, so that none is wasted."""
    if path and path.exists() and not force:
        raise BadInput(f"{path} is already there: choose another name, or add --force")
    if path and not path.parent.is_dir():
        raise BadInput(f"{path}: there is no such folder")


def require_chart(path: Path | None, force: bool) -> None:
    require_free(path, force)
    if path and path.suffix.lower() not in (".png", ".svg", ".html"):
        raise BadInput(f"{path}: a chart's file ends in .png, .svg or .html")


def write_chart(path: Path, chart: Any) -> None:
    from affray.lab.charts import as_file

    write(path, as_file(chart, path.suffix[1:].lower()))


def write_or_say(path: Path | None, text: str) -> None:
    if path:
        write(path, text.encode())
    else:
        say("\n".join(text.rstrip().splitlines()))


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    typer.echo(f"Wrote {path}.", err=True)
