from collections.abc import Iterator
from typing import Any

from rich.markdown import Markdown, TableElement
from rich.table import Table


class _WrappingTable(TableElement):
    """Rich would cut a long key short, where it has to be read whole."""

    def __rich_console__(self, *arguments: Any) -> Iterator[Any]:
        for part in super().__rich_console__(*arguments):
            for column in part.columns if isinstance(part, Table) else ():
                column.overflow = "fold"
            yield part


class Manual(Markdown):
    elements = Markdown.elements | {"table_open": _WrappingTable}
