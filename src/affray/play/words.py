"""Reading a line that a person typed, where no shell has done it."""

import shlex

from affray.errors import BadInput
from affray.referee.choices import pick as pick


def split_words(line: str) -> list[str]:
    """Only double quotes join words, as names have apostrophes."""
    splitter = shlex.shlex(line, posix=True)
    splitter.whitespace_split, splitter.commenters, splitter.quotes = True, "", '"'
    try:
        return list(splitter)
    except ValueError:
        raise BadInput("a quotation mark is not closed") from None
