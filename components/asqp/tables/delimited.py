"""CSV and TSV, with whichever separator the file was saved with."""

import csv
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from asqp.errors import InputError
from asqp.tables import table
from asqp.tables.table import BadLine, Table

_SEPARATORS = (",", ";", "\t", "|", ", ", "; ")
_SAMPLE = 200  # Lines.


def _split(lines: Iterable[str], separator: str, whole: bool = True) -> Iterator[Sequence[str]]:
    """Rows of cells. A stray quote spoils its own line, and doesn't swallow the next ones."""
    source, again = enumerate(lines, 1), deque[tuple[int, str]]()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator[0], skipinitialspace=len(separator) > 1, strict=True
            ):
                taken.clear()
                yield cells
            return
        except csv.Error as error:
            (number, line), *rest = taken
            if whole and "end of data" in str(error) and not taken[-1][1].endswith(("\n", "\r")):
                message = f"The file ends inside a quoted cell from line {number}: is it cut short?"
                raise InputError(message) from error
            taken.clear()
            again.extendleft(reversed(rest))
            yield BadLine(line.rstrip("\r\n"), f"line {number} has a misplaced quote")


def read_delimited(lines: Iterator[str], names: Collection[str]) -> Table:
    csv.field_size_limit(table.MAX_CELL)
    sample = list(islice(lines, _SAMPLE))

    def merit(separator: str) -> tuple[bool, int, int, int]:
        """A known heading, then the most columns, then the fewest rows that overflow them, then
        the fewest headings that start with a space.
        """
        rows = [() if isinstance(r, BadLine) else r for r in _split(sample, separator, False)]
        top = [row for row in rows if table.filled(row)][: table.HEADER_WITHIN] or [()]
        header = top[table.find_header(top, names)]
        misfits = sum(len(row) > len(header) or row == () for row in rows)
        return (
            table.names_text(header, names),
            len(header),
            -misfits,
            -sum(c[:1] == " " for c in header),
        )

    separator = max(_SEPARATORS, key=merit)
    return table.from_grid(_split(chain(sample, lines), separator), names, strict=True)
