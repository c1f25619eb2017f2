"""Undo on the spot: a bar that says what has just been removed, and offers to put it back."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from nicegui import ui

from affray.campaign.changes import Change
from affray.web.tab import Tab
from affray.web.widgets import box, button, text

MOST_OFFERS = 3

_bars: WeakKeyDictionary[Tab, int] = WeakKeyDictionary()


def offer_undo(tab: Tab, told: str, undo: Callable[[], object]) -> None:
    """The offer stands until it is taken, dismissed, or pushed out by newer ones."""

    def take() -> object:
        if offer.is_deleted:
            return None
        result = undo()
        offer.delete()
        return result

    bar = _bar_of(tab)
    for oldest in list(bar)[: 1 - MOST_OFFERS]:
        oldest.delete()
    with bar, box(".row.offer") as offer:
        text("span.grow", told)
        button("Undo", tab.does(take), "primary", told)
        button("Dismiss", offer.delete, "quiet", told)


def undoable(tab: Tab, remove: Callable[..., Change], *arguments: object) -> Callable[[], None]:
    """An action that makes a change to the campaign, and offers to take that one back."""

    def action() -> None:
        change = remove(*arguments)
        offer_undo(tab, change, lambda: tab.campaign.party.take_back(change))

    return action


def _bar_of(tab: Tab) -> ui.element:
    if tab not in _bars:
        with tab.client.content:
            _bars[tab] = box(".undo-bar").props("role=status").id
    return tab.client.elements[_bars[tab]]
