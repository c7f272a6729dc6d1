"""CSV and TSV, with whichever separator the file was saved with."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from asqp.analysis.contents import is_figure
from asqp.analysis.rows import Table
from asqp.errors import InputError
from asqp.tables import grid
from asqp.tables.grid import BadLine
from asqp.tables.lines import MAX_CELL

_SEPARATORS = ("\t", ";", "|", ",", ", ", "; ")
_SAMPLE = 200  # Lines.


def _swallowed(lines: list[str], separator: str, width: int) -> list[list[str]]:
    """The rows that two stray quotes made one, if each of its lines has the shape of a row."""
    rows = [line.rstrip("\r\n").split(separator) for line in lines if line.strip()]
    if width < 2 or len(rows) < 2 or any(len(row) != width for row in rows):
        return []
    if any(cell.startswith(" ") for row in rows for cell in row):
        return []  # The commas of prose.
    figures = any(all(map(is_figure, column)) for column in zip(*rows, strict=True))
    filled = len(rows) > 2 and all(len(cell) > 2 for row in rows for cell in row)
    return rows if figures or filled else []


def _split(lines: Iterable[str], separator: str, whole: bool = True) -> Iterator[Sequence[str]]:
    """Rows of cells. A stray quote spoils its own line, and doesn't swallow the next ones."""
    source, again = enumerate(lines, 1), deque[tuple[int, str]]()
    taken: list[tuple[int, str]] = []
    width = 0

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator[0], skipinitialspace=len(separator) > 1, strict=True
            ):
                several = taken[1:] and _swallowed([line for _, line in taken], separator, width)
                width = len(cells) or width
                taken.clear()
                yield from several or [cells]
            return
        except csv.Error as error:
            (number, line), *rest = taken
            if "field limit" in str(error):
                raise InputError(
                    f"The cell from line {number} is longer than {MAX_CELL:,} characters: is a "
                    "quote left open?"
                ) from error
            if whole and "end of data" in str(error) and not taken[-1][1].endswith(("\n", "\r")):
                message = f"The file ends inside a quoted cell from line {number}: is it cut short?"
                raise InputError(message) from error
            taken.clear()
            again.extendleft(reversed(rest))
            yield BadLine(line.rstrip("\r\n"), f"line {number} has a misplaced quote")


def _merit(sample: list[str], separator: str, asked: Sequence[str]) -> tuple[int, ...]:
    """The most usual headings, then that most rows fit with no cut in the midst of prose, then
    the most columns, then the fewest rows that do not fit.
    """
    rows = list(filter(grid.filled, _split(sample, separator, False))) or [[""]]
    header, start, _ = grid.find_header(rows[: grid.TOP], asked)
    first, body = header or rows[start], rows[start:]
    misfits = sum(
        isinstance(row, BadLine) or grid.filled(row[len(first) :]) > 0 or len(row) == 1 < len(first)
        for row in body
    )
    known = grid.known_headings(header, asked)
    prose = any(cell.startswith(" ") for cell in first[1:]) or (separator[1:] and not known)
    return known, 2 * misfits <= len(body) and not prose, len(first), -misfits


def read_delimited(lines: Iterator[str], asked: Sequence[str] = ()) -> Table:
    csv.field_size_limit(MAX_CELL)
    sample = list(islice(lines, _SAMPLE))
    separator = max(_SEPARATORS, key=lambda separator: _merit(sample, separator, asked))
    return grid.from_grid(_split(chain(sample, lines), separator), asked, strict=True)
