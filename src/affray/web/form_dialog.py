"""A dialog that edits one thing in the campaign, and loses neither what is typed nor a change from elsewhere."""

from copy import deepcopy
from typing import Any, Generic, TypeVar

from affray.encounters.settings import rebased
from affray.errors import Stale
from affray.web.tab import Tab
from affray.web.undoing import offer_undo
from affray.web.widgets import box, button, dialog, entered_by, text

Subject = TypeVar("Subject")


class FormDialog(Generic[Subject]):
    """A subclass says how its subject is read, shown in `self.table`, and saved."""

    def __init__(self, tab: Tab, title: str, subject: Subject) -> None:
        self.tab, self.title, self.subject = tab, title, subject
        self.table = deepcopy(self.as_table(subject))
        self.on_change = tab.reads(self.check)
        self._open()

    def as_table(self, subject: Subject) -> dict[str, Any]:
        raise NotImplementedError

    def read_again(self) -> Subject:
        raise NotImplementedError

    def fill(self) -> None:
        raise NotImplementedError

    def check(self) -> None:
        raise NotImplementedError

    def save(self) -> str:
        """Raises Stale if the subject has changed."""
        raise NotImplementedError

    def _open(self) -> None:
        self._is_saved = False
        with dialog(self.title, "broad") as self._dialog:
            self._body = entered_by(self.tab.does(self._save))
            with box(".row.footer"):
                button("Save", self.tab.does(self._save), "primary")
                self._notice = text("p.mistake.grow").props("role=alert")
        self._dialog.on_value_change(self._offer_to_reopen)
        self._fill_afresh()

    def _fill_afresh(self) -> None:
        with self._body.clear():
            self.fill()
        self.check()

    def _save(self) -> str | None:
        if not self._dialog.value:  # a second press
            return None
        try:
            told = self.save()
        except Stale:
            latest = self.read_again()
            self.table = rebased(self.table, self.as_table(self.subject), self.as_table(latest))
            self.subject = latest
            self._fill_afresh()
            self._notice.text = "The form now has that change as well as yours. Check it, and save again."
            raise
        self._is_saved = True
        self._dialog.close()
        return told

    def _offer_to_reopen(self) -> None:
        if not (self._dialog.value or self._is_saved or self.table == self.as_table(self.subject)):
            offer_undo(self.tab, f"Closed without saving: {self.title}.", self._open)
