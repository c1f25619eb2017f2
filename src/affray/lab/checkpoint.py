"""The finished cells of a sweep, kept so that one which is stopped can go on.

It is only a cache: whatever cannot be read, trusted or written is worked out again.
"""

import hashlib
import json
from contextlib import suppress

from platformdirs import user_cache_path

from affray.engine.results import Odds


class Checkpoint:
    def __init__(self, inputs: object) -> None:
        """The `repr` of `inputs` says all that the cells depend on."""
        self.name = _digest(repr(inputs).encode()).decode()
        self.path = user_cache_path("affray", appauthor=False) / "sweeps" / f"{self.name}.cells"

    def read(self) -> dict[int, Odds]:
        found = {}
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                checksum, _, entry = line.partition(b" ")
                if checksum == self._checksum(entry):
                    with suppress(TypeError):  # another version of Affray gave odds other fields
                        number, saved = json.loads(entry)
                        found[number] = Odds.from_json(saved)
        return found

    def add(self, number: int, odds: Odds) -> None:
        entry = json.dumps([number, odds.as_json()]).encode()
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(b"\n" + self._checksum(entry) + b" " + entry)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def _checksum(self, entry: bytes) -> bytes:
        return _digest(self.name.encode() + entry)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:24].encode()
