"""What outlives a fight: heroes, the purse, house rules, monsters and encounters, each under a key.

Every change to one is a Transfer, kept with the entry that made it, so that undo can reverse it.
Only what is typed into a draft, and how far an adventure has come, are stored without one.
"""

import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from affray import limits
from affray.campaign.store import Store, from_json, to_json
from affray.errors import Illegal

PURSE = "purse"


class Transfer(NamedTuple):
    key: str
    before: Any
    after: Any
    """None where there is nothing under the key. For the purse, only the difference counts."""

    def reversed(self) -> "Transfer":
        return Transfer(self.key, self.after, self.before)


class Holdings:
    def __init__(self, store: Store) -> None:
        self.store = store

    def get(self, key: str) -> Any:
        row = self.store.row("SELECT value FROM holdings WHERE key = ?", key)
        return row and from_json(row["value"])

    def under(self, kind: str) -> dict[str, Any]:
        rows = self.store.rows("SELECT * FROM holdings WHERE key GLOB ? ORDER BY key", f"{kind}/*")
        return {row["key"]: from_json(row["value"]) for row in rows}

    @property
    def purse(self) -> int:
        return int(self.get(PURSE) or 0)

    def revision(self) -> str:
        """It changes with any hero, house rule, monster or encounter, and the purse.

        Monsters and encounters may be thousands, so the history between fights is read in their place.
        """
        rows = self.store.rows(
            "SELECT revision FROM fights WHERE id = 0 UNION ALL SELECT key || value FROM holdings"
            " WHERE key GLOB 'hero/*' OR key GLOB 'house_rules/*' OR key = ? ORDER BY 1",
            PURSE,
        )
        return hashlib.sha256("".join(row[0] for row in rows).encode()).hexdigest()

    def becoming(self, key: str, value: Any) -> Transfer:
        return Transfer(key, self.get(key), value)

    def apply(self, transfers: Iterable[Transfer]) -> None:
        """Refuses if anything is no longer as the transfer found it. Such a draft just stays as it is."""
        for key, before, after in transfers:
            if key == PURSE:
                after = self._purse_after(after - before)
            elif (now := self.get(key)) != before:
                if key.startswith("draft/"):
                    continue
                raise Illegal(_changed_since(key, now or before))
            self.put(key, after)

    def put(self, key: str, value: Any) -> None:
        if value is None:
            self.store.rows("DELETE FROM holdings WHERE key = ?", key)
        else:
            self.store.rows("REPLACE INTO holdings VALUES (?, ?)", key, to_json(value))

    def _purse_after(self, gain: int) -> int:
        if self.purse + gain < 0:
            raise Illegal(f"that takes {-gain:,} gold, and the purse holds only {self.purse:,}")
        if self.purse + gain > limits.GOLD:
            raise Illegal(f"the purse can hold at most {limits.GOLD:,} gold")
        return self.purse + gain


def _changed_since(key: str, value: Any) -> str:
    match key.partition("/")[0]:
        case "hero" if value["fight"]:
            return f"{value['sheet']['name']} is now in fight {value['fight']}"
        case "hero":
            return f"{value['sheet']['name']} has been rested, changed or has fought since"
        case "monster":
            return f"{value['sheet']['name']} has changed in the bestiary since"
        case "encounter":
            return f"the encounter {value[0]} has changed since"
        case "enrolled":
            return "its heroes have been enrolled in the party since"
    return "the house rules have changed since"
