"""What every reader gives: named columns and a stream of rows."""

import datetime
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from asqp.analysis.headings import simplify

MAX_CELL = 10_000_000  # Characters, in a cell or a line.
HEADER_WITHIN = 30  # Rows.


class Row(NamedTuple):
    cells: dict[str, Any]
    #: Why the row cannot be trusted, if it cannot. Its cells then hold what could be read.
    error: str | None = None


@dataclass
class Table:
    columns: list[str]
    rows: Iterator[Row]
    sheet: str | None = None


class BadLine(NamedTuple):
    """Stands for a row of cells, where a line could not be cut into any."""

    text: str
    error: str


def plain(value: Any) -> Any:
    """A cell as JSON can hold it."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return value.hex() if isinstance(value, bytes) else str(value)


def filled(cells: Iterable[Any]) -> int:
    return sum(cell is not None and str(cell).strip() != "" for cell in cells)


def names_text(cells: Iterable[Any], names: Collection[str]) -> bool:
    return any(isinstance(c, str) and len(c) < 200 and simplify(c) in names for c in cells)


def find_header(top: Sequence[Sequence[Any]], names: Collection[str]) -> int:
    """The fullest of the top rows that name a text column, so that titles are passed over."""

    def rank(i: int) -> tuple[bool, int]:
        return names_text(top[i], names), filled(top[i])

    return max(range(len(top)), key=rank)


def _column_names(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() if filled([cell]) else f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def from_grid(grid: Iterable[Sequence[Any]], names: Collection[str], *, strict: bool) -> Table:
    """A table from rows of cells. With `strict`, a row longer than the header is an error."""
    lines = iter(grid)
    top = list(
        islice((cells for cells in lines if filled(cells) or len(cells) == 1), HEADER_WITHIN)
    )
    if not top:
        return Table([], iter(()))
    at = find_header([() if isinstance(cells, BadLine) else cells for cells in top], names)
    header = list(top[at])
    width = len(header)
    while header and not filled(header[-1:]):
        header.pop()
    columns = _column_names(header)

    def rows() -> Iterator[Row]:
        for cells in chain(top[at + 1 :], lines):
            if isinstance(cells, BadLine):
                yield Row({"line": cells.text}, cells.error)
            elif filled(cells) or len(cells) == width == 1:
                row = dict.fromkeys(columns) | dict(zip(columns, cells, strict=False))
                extra = list(enumerate(cells[len(columns) :], len(columns) + 1))
                row |= {f"column {number}": cell for number, cell in extra if filled([cell])}
                too_wide = strict and filled(cells[width:])
                yield Row(row, f"{len(cells)} cells under {width} headings" if too_wide else None)

    return Table(columns, rows())
