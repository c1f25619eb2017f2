"""A list that is being looked over before it is taken: its file, and what the user has said of it."""

from dataclasses import dataclass, field

from affray.errors import BadInput
from affray.kit import Form, Ruleset, Sheet
from affray.rosters.grids import Grid, Row, read_grids
from affray.rosters.headings import SIDE, Vocabulary
from affray.rosters.reading import Into, Reading, likeliest_grids
from affray.rosters.summary import default_figures

LONGER_THAN_A_FIGHT = 30
WEIGHT_OF_A_FIGURE = 6
"""Many systems have a strength and a speed. One that a sheet needs, or that is 10 if unread, tells more."""


@dataclass
class Upload:
    name: str
    content: bytes
    ruleset: Ruleset
    into: Into
    encoding: str = ""
    worksheet: int | None = None
    chosen: dict[int, str | None] = field(default_factory=dict)
    """The key of each column for which the user has picked one, or none."""
    typed: dict[int, dict[int, str]] = field(default_factory=dict)
    """Cells that were typed over, by row number and column."""
    dropped: set[int] = field(default_factory=set)
    """The numbers of rows that the user has left out."""
    grids: list[Grid] = field(default_factory=list)
    reading: Reading | None = None
    problem: str = ""
    """Why there is no reading."""
    _grids_are_for: object = None

    def read(self, rules: Form) -> None:
        vocabulary = Vocabulary(self.ruleset.sheet, self.into is Into.BESTIARY)
        try:
            if self._grids_are_for != (self.encoding, self.ruleset.id):
                self.grids = [
                    each
                    for each in read_grids(self.content, vocabulary.is_known, self.encoding)
                    if each.headings
                ]
                self._grids_are_for = self.encoding, self.ruleset.id
            if self.worksheet is None or self.worksheet >= len(self.grids):
                self.worksheet = self.grids.index(likeliest_grids(self.grids, vocabulary, self.into)[0])
            grid = self.grids[self.worksheet]
            self.chosen = {at: key for at, key in self.chosen.items() if key in (None, *vocabulary.keys)}
            grid = grid._replace(rows=[self._as_typed(row, len(grid.headings)) for row in grid.rows])
            self.reading, self.problem = (
                Reading(grid, self.ruleset, rules, self.into, self.chosen, self.dropped),
                "",
            )
        except BadInput as error:
            self.reading, self.problem = None, str(error)

    def read_as_the_likeliest(self, rules: dict[Ruleset, Form], is_chosen: bool = False) -> None:
        """For the first of those systems whose sheet takes the most of it.

        If the present one `is_chosen`, it gives way only to a list that lacks what it needs and has another's headings.
        """

        def fit(ruleset: Ruleset) -> tuple[bool, int]:
            vocabulary = Vocabulary(ruleset.sheet, False)
            keys = {each.key for heading in headings for each in vocabulary.meanings(heading)}
            needed = {key for key, each in vocabulary.fields.items() if each.is_required()}
            figures = {key for key, figure in default_figures(vocabulary).items() if figure}
            telling = figures | (needed - Sheet.model_fields.keys())
            return needed <= keys, sum(WEIGHT_OF_A_FIGURE if key in telling else 1 for key in keys)

        def known_to(ruleset: Ruleset) -> set[str]:
            return set(filter(Vocabulary(ruleset.sheet, False).is_known, headings))

        self.read(rules[self.ruleset])
        if self.reading is None:
            return
        headings = self.reading.grid.headings
        has_sides = any(column.key == SIDE for column in self.reading.columns)
        before = self.ruleset, self.into
        if self.into is Into.ENCOUNTER and not has_sides and len(self.reading.rows) > LONGER_THAN_A_FIGHT:
            self.into = Into.BESTIARY
        likeliest = max(rules, key=fit)
        can_be_read, _ = fit(self.ruleset)
        if not is_chosen or (not can_be_read and known_to(likeliest) - known_to(self.ruleset)):
            self.ruleset = likeliest
        if (self.ruleset, self.into) != before:
            self.read(rules[self.ruleset])

    def choose(self, column: int, key: str | None) -> None:
        """A key of the sheet is taken from any column that had it."""
        if self.reading and (key == SIDE or key in self.reading.vocabulary.fields):
            self.chosen |= {each.at: None for each in self.reading.columns if each.key == key}
        self.chosen[column] = key

    def turn_to(self, worksheet: int) -> None:
        self.worksheet, self.chosen, self.typed, self.dropped = worksheet, {}, {}, set()

    def _as_typed(self, row: Row, width: int) -> Row:
        """One that has been typed in is what it shows, with no cells beyond the headings."""
        if not (typed := self.typed.get(row.number)):
            return row
        return Row(row.number, [typed.get(at, row.cell(at)).strip() for at in range(width)])
