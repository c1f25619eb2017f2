"""Who may come to the table: a secret for the GM, for the shared screen, and for each hero.

They are kept with the user's settings and not in the campaign, so that neither a copy of the
campaign nor a restored backup gives anyone a way in.
"""

import asyncio
import hashlib
import hmac
import json
import secrets
from collections.abc import Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_state_path

from affray.errors import CannotStore
from affray.play.seats import GM, Seat


class Seats:
    def __init__(self, campaign: Path) -> None:
        name = hashlib.sha256(str(campaign.resolve()).encode(errors="replace")).hexdigest()[:16]
        self.path = user_state_path("affray", appauthor=False) / "tables" / f"{name}.json"
        saved = json.loads(self.path.read_bytes()) if self.path.exists() else {}
        self.port: int | None = saved.get("port")
        self._secrets: dict[str, str] = saved.get("secrets", {})
        self._secrets.setdefault(GM, _new_secret())
        self._saving = asyncio.Lock()
        self.rolled_for: list[str] = saved.get("rolled_for", [])
        """Where a choice not to be asked for rolls was kept before campaign format 2."""

    def link(self, seat: str) -> str:
        """Of the GM, or of a seat that has been invited."""
        return f"/{'gm' if seat == GM else 'seat'}/{self._secrets[seat]}"

    async def invite(self, seats: Iterable[str]) -> None:
        """Those that have no link get one."""
        async with self._saving:
            if new := {seat: _new_secret() for seat in seats if seat not in self._secrets}:
                await self._adopt(new)

    async def replace(self, seat: str) -> None:
        async with self._saving:
            await self._adopt({seat: _new_secret()})

    def seat_of(self, secret: str) -> Seat | None:
        offered = secret.encode(errors="replace")
        return next(
            (Seat(seat) for seat, own in self._secrets.items() if hmac.compare_digest(own.encode(), offered)),
            None,
        )

    def proof(self, challenge: str) -> str:
        """Shows that a running table is this campaign's, without either side giving the secret away."""
        return hmac.new(self.link(GM).encode(), challenge.encode(errors="replace"), "sha256").hexdigest()

    def save(self, new_gm_link: bool = False) -> None:
        """It waits for the disk, and so is for before the event loop starts."""
        if new_gm_link:
            self._secrets[GM] = _new_secret()
        self._write(self._secrets)

    async def _adopt(self, new: dict[str, str]) -> None:
        """A link works only once it is on disk."""
        await asyncio.to_thread(self._write, self._secrets | new)
        self._secrets |= new

    def _write(self, by_seat: dict[str, str]) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with NamedTemporaryFile("w", dir=self.path.parent, delete=False) as file:  # for its owner only
                json.dump({"port": self.port, "secrets": by_seat, "rolled_for": self.rolled_for}, file)
            Path(file.name).replace(self.path)
        except OSError as error:
            raise CannotStore(f"{self.path}: {error.strerror}. No link was changed") from error


def _new_secret() -> str:
    return secrets.token_urlsafe(18)
