"""Writing the file that a command was asked for."""

from pathlib import Path

import typer

from affray.errors import BadInput


def require_free(path: Path | None, force: bool) -> None:
    """Before the work, so that none is wasted."""
    if path and path.exists() and not force:
        raise BadInput(f"{path} is already there: choose another name, or add --force")
    if path and not path.parent.is_dir():
        raise BadInput(f"{path}: there is no such folder")


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None
    typer.echo(f"Wrote {path}.", err=True)
