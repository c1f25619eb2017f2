"""What the lab has found, or how far it has got."""

from collections.abc import Callable
from typing import Any

from affray.engine.job import Progress
from affray.lab.summary import Summary
from affray.web.live import Node, node


def summary_nodes(summary: Summary) -> list[Node]:
    rows = [
        node("tr", (node("td" if at else "th", cell) for cell in row)) for at, row in enumerate(summary.rows)
    ]
    table = node(".figures", node("table", node("tbody", rows)), tabindex="0")
    return [table] * bool(rows) + [node("p", note) for note in summary.notes]


def progress_nodes(progress: Progress, cancel: Callable[..., Any]) -> list[Node]:
    count = f": {progress.done:,} of {progress.total:,}" if progress.total else "…"
    bar = node(
        "progress",
        aria_label=progress.stage,
        **({"max": progress.total, "value": str(progress.done)} if progress.total else {}),
    )
    return [
        node("p", progress.stage + count),
        bar,
        node(".row", node("button.button", "Cancel", key="cancel", does=cancel)),
    ]
