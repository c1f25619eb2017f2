"""From a file's bytes to its text."""

import re

from affray import limits
from affray.errors import BadInput
from affray.spelling import quoted

USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


class Undecodable(BadInput):
    """Bytes that are no text in the encoding that was named, or in any usual one."""


def require_small(content: bytes, most: int = limits.FILE_BYTES) -> None:
    if len(content) > most:
        raise BadInput(f"the file is past the limit of {most:,} bytes")


def usual_encoding(content: bytes) -> str:
    import chardet

    found = chardet.detect(
        content, max_bytes=limits.LIST_BYTES, include_encodings=USUAL_ENCODINGS, no_match_encoding=None
    )
    if found["encoding"] is None:
        strange = re.search(rb"[^\t\r\n -~]", content)
        line = _line_at(content, strange.start() if strange else 0)
        raise Undecodable(f"line {line}: it has control characters, or is not UTF-8, UTF-16 or Windows-1252")
    return found["encoding"]


def decode(content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise Undecodable(f"line {_line_at(content, error.start)}: this is not {encoding} text") from None
    except (LookupError, ValueError):
        raise BadInput(f"unknown encoding {quoted(encoding)}: name one such as cp1251 or shift-jis") from None
    return re.sub("\r(?!\n)", "\n", text.removeprefix("\ufeff"))


def _line_at(content: bytes, position: int) -> int:
    return len(content[: position + 1].splitlines())
