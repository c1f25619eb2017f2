"""What the bot remembers: the fight in each channel with its players and unsent posts, and the GMs."""

import asyncio
import json
import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path
from pydantic import TypeAdapter

from affray.bot.controls import tag
from affray.bot.text import log_rows, messages, said
from affray.play.campaign import CampaignInPlay
from affray.play.fight import FightInPlay
from affray.play.free_rolls import SavedRolls
from affray.play.news import Bookmark, news_since
from affray.play.players import sit_down
from affray.referee.view import Line


def nonce() -> str:
    """Discord makes no second message of one that is sent again with the same nonce, for some minutes."""
    return secrets.token_hex(12)


class Post(NamedTuple):
    nonce: str
    text: str
    edit: int | None = None
    """The entry that it tells of, if that is the GM's edit."""


@dataclass
class Channel:
    """Or thread."""

    fight: int | None = None
    gm: int = 0
    """Who is called on when the fight waits for the GM."""
    players: dict[str, int] = field(default_factory=dict)
    """The user in each seat."""
    bookmark: Bookmark = field(default_factory=Bookmark)
    outbox: list[Post] = field(default_factory=list)
    edits: dict[int, int] = field(default_factory=dict)
    """By message, the GM's edit that it tells of."""
    to_delete: list[int] = field(default_factory=list)
    status: int | None = None
    status_nonce: str = field(default_factory=nonce)
    is_status_buried: bool = True
    """Results have been posted below it."""
    called: str = ""
    """Who was last mentioned, and for which turn."""
    done_at: int | None = None
    """The fight's latest entry, once it is over and all of it is posted."""

    def collect(self, fight: FightInPlay, last: int | None = None) -> list[Line]:
        """Put the fight's news in the outbox, or the `last` steps of it. The result is its unfinished step."""
        parts, so_far, self.bookmark = news_since(fight, self.bookmark)
        left_out = 0 if last is None else max(0, len(parts) - last)
        for edit, together in groupby(parts[left_out:], lambda part: part.edit):
            self.post(log_rows(line for part in together for line in part.lines), edit)
        struck = set(self.bookmark.struck)
        self.outbox = [post for post in self.outbox if post.edit not in struck]
        self.to_delete += [message for message, edit in self.edits.items() if edit in struck]
        self.edits = {message: edit for message, edit in self.edits.items() if edit not in struck}
        return so_far

    def post(self, rows: Iterable[str], edit: int | None = None) -> None:
        self.outbox += [Post(nonce(), text, edit) for text in messages(rows)]

    def note_sent(self, post: Post, message: int | None) -> None:
        self.outbox, self.is_status_buried = (
            [other for other in self.outbox if other.nonce != post.nonce],
            True,
        )
        self.edits |= {message: post.edit} if message and post.edit else {}

    def note_status(self, message: int | None, call: str = "") -> None:
        """In place of the one before."""
        self.to_delete += filter(None, [self.status])
        self.status, self.status_nonce, self.called, self.is_status_buried = message, nonce(), call, False

    def note_deleted(self, message: int) -> None:
        self.to_delete = [other for other in self.to_delete if other != message]

    def note_done(self, fight: int, entry: int) -> None:
        if self.fight == fight and not self.outbox:
            self.done_at = entry

    @property
    def is_in_use(self) -> bool:
        return bool(self.fight or self.outbox or self.to_delete or self.status)


_CHANNELS = TypeAdapter(dict[int, Channel])


class Records:
    """In the campaign, so that a step and the posting of it are saved together. Undo leaves them alone."""

    channels: defaultdict[int, Channel]

    def __init__(self, play: CampaignInPlay, application: int) -> None:
        self._play, self._preferences, self._key = play, play.preferences, f"discord/{application}"

    def refresh(self) -> None:
        self._stored = self._preferences.get(f"{self._key}/channels", {})
        self.channels = defaultdict(Channel, _CHANNELS.validate_python(self._stored))

    def store(self) -> None:
        in_use = {place: channel for place, channel in self.channels.items() if channel.is_in_use}
        if (to_store := _CHANNELS.dump_python(in_use, mode="json")) != self._stored:
            self._preferences.set(f"{self._key}/channels", to_store)

    def unfinished(self, posted_in: Iterable[int]) -> list[int]:
        latest = {fight.id: fight.latest_entry for fight in self._play.fights}
        places = {*posted_in, *(place for place, channel in self.channels.items() if channel.is_in_use)}
        return [
            one
            for one in places
            if self.channels[one].done_at != latest.get(self.channels[one].fight or 0, 0)
        ]

    def fight_in(self, place: int) -> FightInPlay | None:
        number = self.channels[place].fight
        return self._play.fight(number) if any(fight.id == number for fight in self._play.fights) else None

    def close(self, place: int) -> None:
        """All that has happened is still posted."""
        channel = self.channels[place]
        if fight := self.fight_in(place):
            channel.collect(fight)
            channel.post(said(f"{fight.name} is no longer played here.") * bool(fight.awaited))
        elif channel.fight:
            channel.post(["That fight has been taken back."])
        channel.note_status(None)
        self.channels[place] = Channel(gm=channel.gm, outbox=channel.outbox, to_delete=channel.to_delete)

    def open(self, place: int, fight: FightInPlay, gm: int, players: dict[str, int]) -> Channel:
        """A fight that is in another channel moves, with its players."""
        for other, channel in list(self.channels.items()):
            if channel.fight == fight.id:
                players = players | channel.players
                self.close(other)
        self.close(place)
        channel = self.channels[place]
        channel.fight, channel.gm, channel.players = fight.id, gm, sit_down(fight, players)
        return channel

    def usual_players(self, server: int | None) -> dict[str, int]:
        """Who last had each seat there."""
        return dict(self._preferences.get(f"{self._key}/players/{server}", {}))

    def keep_usual_players(self, server: int | None, players: dict[str, int]) -> None:
        self._preferences.set(f"{self._key}/players/{server}", players)

    def rolls(self, user: int) -> SavedRolls:
        return SavedRolls(self._preferences, f"{self._key}/rolls/{user}")


class GameMasters:
    """Kept with the user's settings, so that neither a copy of the campaign nor a backup lets anyone in."""

    def __init__(self, owner: int, application: int, campaign: Path) -> None:
        name = f"{application}-{tag(str(campaign.resolve()))}.json"
        self.owner, self._path = owner, user_state_path("affray", appauthor=False) / "bots" / name
        self.named: set[int] = set(json.loads(self._path.read_bytes())) if self._path.exists() else set()
        self._saving = asyncio.Lock()

    def __contains__(self, user: int) -> bool:
        return user == self.owner or user in self.named

    def in_charge_of(self, channel: Channel) -> int:
        return channel.gm if channel.gm in self else self.owner

    async def name(self, user: int, is_gm: bool) -> None:
        async with self._saving:
            named = self.named | {user} if is_gm else self.named - {user}
            await asyncio.to_thread(self._save, named)
            self.named = named

    def _save(self, users: Iterable[int]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        (draft := self._path.with_suffix(".new")).write_text(json.dumps(sorted(users)))
        draft.replace(self._path)
