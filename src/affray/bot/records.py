"""What the bot remembers: the fight in each channel, who plays whom, saved rolls, and the GMs."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_state_path

from affray.bot.controls import tag
from affray.bot.text import log_rows, messages
from affray.errors import Illegal
from affray.play.campaign import CampaignInPlay
from affray.play.fight import FightInPlay
from affray.play.news import Bookmark, news_since
from affray.play.seats import Seat, seat_of
from affray.referee.view import Line


def nonce() -> str:
    """Discord makes no second message of one that is sent again with the same nonce, for some minutes."""
    return secrets.token_hex(12)


@dataclass
class Channel:
    """Or thread."""

    fight: int | None
    """None once the GM has closed it, until what was left to post has been."""
    gm: int
    """Who is called on when the fight waits for the GM."""
    players: dict[str, int] = field(default_factory=dict)
    """The user in each seat."""
    bookmark: Bookmark = field(default_factory=Bookmark)
    outbox: list[list[str]] = field(default_factory=list)
    """Each message that is still to be sent, after its nonce."""
    status: int | None = None
    status_nonce: str = field(default_factory=nonce)
    is_status_buried: bool = True
    """Results have been posted below it."""
    to_delete: list[int] = field(default_factory=list)
    called: str = ""
    """Who was last mentioned, and for which turn."""
    done_at: int | None = None
    """The fight's latest entry, once it is over and all of it is posted."""

    def __post_init__(self) -> None:
        self.bookmark = Bookmark(*self.bookmark)

    def collect(self, fight: FightInPlay, last: int | None = None) -> list[Line]:
        """Put the fight's news in the outbox, or the `last` lines of it. The result is its unfinished step."""
        news = news_since(fight, self.bookmark)
        lines, so_far, self.bookmark = news.lines, news.so_far, news.bookmark
        self.outbox += [[nonce(), text] for text in messages(log_rows(lines[-last:] if last else lines))]
        return so_far

    def users_by_hero(self, fight: FightInPlay) -> dict[str, int]:
        seats = seats_by_fighter(fight)
        return {name: self.players[seat] for name, seat in seats.items() if seat in self.players}


def seats_by_hero(fight: FightInPlay) -> dict[str, Seat]:
    game = fight.saved.game
    return {hero.name: seat_of(hero, game) for hero in game.fight.heroes if not hero.is_summoned}


def seats_by_fighter(fight: FightInPlay) -> dict[str, Seat]:
    """With those that the heroes have summoned."""
    return {name: seat for seat in seats_by_hero(fight).values() for name in seat.names_in(fight.saved.game)}


class Records:
    """In the campaign, so that a step and the posting of it are saved together. Undo leaves them alone."""

    def __init__(self, play: CampaignInPlay, application: int) -> None:
        self._preferences, self._key = play.preferences, f"discord/{application}"

    def channels(self) -> dict[int, Channel]:
        stored = self._preferences.get(f"{self._key}/channels", {})
        return {int(number): Channel(**channel) for number, channel in stored.items()}

    def keep(self, number: int, channel: Channel | None) -> None:
        channels = self.channels() | {number: channel}
        stored = json.dumps({number: asdict(one) for number, one in channels.items() if one})
        self._preferences.set(f"{self._key}/channels", json.loads(stored))  # as it will be read back

    @contextmanager
    def changing(self, number: int) -> Iterator[Channel]:
        if (channel := self.channels().get(number)) is None:
            raise Illegal("there is no fight in this channel")
        yield channel
        self.keep(number, channel)

    def usual_players(self, server: int | None) -> dict[str, int]:
        """Who last had each seat there."""
        return dict(self._preferences.get(f"{self._key}/players/{server}", {}))

    def keep_usual_player(self, server: int | None, seat: Seat, user: int | None) -> None:
        players = {seat: one for seat, one in (self.usual_players(server) | {seat: user}).items() if one}
        self._preferences.set(f"{self._key}/players/{server}", players)

    def rolls(self, user: int) -> dict[str, str]:
        return dict(self._preferences.get(f"{self._key}/rolls/{user}", {}))

    def keep_rolls(self, user: int, rolls: dict[str, str]) -> None:
        self._preferences.set(f"{self._key}/rolls/{user}", rolls)


class GameMasters:
    """Kept with the user's settings, so that neither a copy of the campaign nor a backup lets anyone in."""

    def __init__(self, owner: int, application: int, campaign: Path) -> None:
        name = f"{application}-{tag(str(campaign.resolve()))}.json"
        self.owner, self._path = owner, user_state_path("affray", appauthor=False) / "bots" / name
        self.named: set[int] = set(json.loads(self._path.read_bytes())) if self._path.exists() else set()

    def __contains__(self, user: int) -> bool:
        return user == self.owner or user in self.named

    def name(self, users: set[int]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        (draft := self._path.with_suffix(".new")).write_text(json.dumps(sorted(users)))
        draft.replace(self._path)
        self.named = users
