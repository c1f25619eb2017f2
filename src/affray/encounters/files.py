"""Encounter files on disk."""

import os
import tomllib
from pathlib import Path
from typing import Any

from affray import limits
from affray.encounters.catalogue import samples
from affray.encounters.encounter import Encounter
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from affray.spelling import suggestion


def load(source: str | os.PathLike[str]) -> Encounter:
    """The encounter in a TOML file or, if there is no such file, the sample of that name."""
    try:
        path = _find(Path(source))
        return read_encounter(_tables(path), untitled=path.stem)
    except OSError as error:
        raise BadInput(f"{source}: cannot be read: {error.strerror}") from None
    except BadInput as error:
        raise BadInput("\n".join(f"{source}: {line}" for line in str(error).splitlines())) from None


def _find(path: Path) -> Path:
    if path.exists() and not path.is_dir():
        return path
    known = samples()
    if sample := known.get(str(path).casefold()):
        return sample
    if path.is_dir():
        raise BadInput("this is a folder: name an encounter file")
    nearby = [str(neighbour) for neighbour in sorted(path.parent.glob("*.toml"))]
    raise BadInput(f"there is no such file or sample: {suggestion(str(path), [*nearby[:20], *known])}")


def _tables(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        content = file.read(limits.FILE_BYTES + 1)
    if len(content) > limits.FILE_BYTES:
        raise BadInput(f"the file is past the limit of {limits.FILE_BYTES:,} bytes")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadInput("the file is not UTF-8 text: save it as UTF-8") from None
    except RecursionError:
        raise BadInput("the file's brackets are nested too deeply") from None
    except ValueError as error:
        raise BadInput(f"the file is not valid TOML: {error}") from None
