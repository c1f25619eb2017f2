"""What can go wrong through no fault of the program. Each message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class AffrayError(Exception):
    """Base of every error whose message can be shown as it stands."""


class BadInput(AffrayError, ValueError):
    """A file, a value or a command that cannot be understood."""


class Ambiguous(BadInput):
    """Words that could mean more than one thing."""


class Illegal(AffrayError):
    """An action that is understood, and that the rules do not allow."""


class BadRules(AffrayError):
    """A mistake in a ruleset's code, or in tactics."""


class SlowRules(UserWarning):
    """Rule code cannot be compiled, and runs as plain Python."""


class Stale(AffrayError):
    """Somebody else got there first."""


class CannotStore(AffrayError):
    """The campaign file cannot be read or written."""


class TooLarge(AffrayError):
    """Work past a stated limit."""


@contextmanager
def mistakes_in(where: object) -> Iterator[None]:
    """Each line of a complaint is given the file, or the part of one, that it is about."""
    try:
        yield
    except OSError as error:
        raise BadInput(f"{where}: cannot be read: {error.strerror}") from None
    except BadInput as error:
        raise BadInput("\n".join(f"{where}: {line}" for line in str(error).splitlines())) from None
