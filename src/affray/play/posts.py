"""A fight written out for a forum."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from affray.campaign import posts
from affray.play.fight import FightInPlay
from affray.play.seats import GM, SPECTATOR
from affray.play.views import Views
from affray.referee.export import export, situation
from affray.referee.view import MoveView, for_players

Part = Literal["new", "all"] | tuple[int, int]
"""What is not yet posted, the whole fight, or from one round to another."""


class Post(NamedTuple):
    text: str
    passages: Sequence[posts.Passage]


def write_post(fight: FightInPlay, part: Part, format_name: str, with_secrets: bool = False) -> Post:
    """It ends with who is up and, unless that would tell players of an enemy's sheet, what they can do."""
    saved = fight.saved
    with saved.store.transaction(writes=False):
        fight.refresh()
        excerpt = (
            posts.new(saved)
            if part == "new"
            else posts.whole(saved)
            if part == "all"
            else posts.rounds(saved, *part)
        )
        views = Views(saved, entries=0)
    view = excerpt.view if with_secrets else for_players(excerpt.view)
    shown = views.of(GM if with_secrets else SPECTATOR, fight.settings)
    closing = f"The end of round {view.round}." if excerpt.is_past else situation(view)
    up = (
        shown.awaited.who
        if shown.awaited and shown.awaited.kind == "action" and not excerpt.is_past
        else None
    )
    can_do: Sequence[MoveView] = ()
    if up and any(one.name == up and (with_secrets or one.is_hero) for one in shown.view.fighters):
        failed = [f"Its order was {order}." for order in fight.settings.orders.get(up, []) if order.why_not]
        closing, can_do = " ".join([closing, *failed, f"{up} can:"]), views.moves_of(up)
    if view.asks and not excerpt.is_past:
        closing += f" The usual answer is {view.asks.usual}."
    return Post(export(view, format_name, closing, can_do), excerpt.passages)


def mark_posted(fight: FightInPlay, post: Post) -> None:
    """What was in it is left out of the next new post. Anything played since it was written is not."""
    posts.mark_posted(fight.saved, post.passages)
