"""Who may come to the table: a secret for the GM, for the shared screen, and for each hero.

They are kept with the user's settings and not in the campaign, so that neither a copy of the
campaign nor a restored backup gives anyone a way in.
"""

import hashlib
import hmac
import json
import secrets
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_state_path

from affray.play.seats import GM, Seat


class Seats:
    def __init__(self, campaign: Path) -> None:
        name = hashlib.sha256(str(campaign.resolve()).encode(errors="replace")).hexdigest()[:16]
        self.path = user_state_path("affray", appauthor=False) / "tables" / f"{name}.json"
        saved = json.loads(self.path.read_bytes()) if self.path.exists() else {}
        self.port: int | None = saved.get("port")
        self._secrets: dict[str, str] = saved.get("secrets", {})
        self.rolled_for: list[str] = saved.get("rolled_for", [])
        """Where a choice not to be asked for rolls was kept before campaign format 2."""

    def link(self, seat: str) -> str:
        if seat not in self._secrets:
            self.replace(seat)
        return f"/{'gm' if seat == GM else 'seat'}/{self._secrets[seat]}"

    def replace(self, seat: str) -> None:
        self._secrets[seat] = secrets.token_urlsafe(18)
        self.save()

    def seat_of(self, secret: str) -> Seat | None:
        offered = secret.encode(errors="replace")
        return next(
            (Seat(seat) for seat, own in self._secrets.items() if hmac.compare_digest(own.encode(), offered)),
            None,
        )

    def proof(self, challenge: str) -> str:
        """Shows that a running table is this campaign's, without either side giving the secret away."""
        return hmac.new(self.link(GM).encode(), challenge.encode(errors="replace"), "sha256").hexdigest()

    def save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(
            "w", dir=self.path.parent, delete=False
        ) as file:  # readable by its owner only
            json.dump({"port": self.port, "secrets": self._secrets, "rolled_for": self.rolled_for}, file)
        Path(file.name).replace(self.path)
