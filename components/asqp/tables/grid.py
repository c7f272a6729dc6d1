"""Rows of cells as a table: where its header is, if it has one, or two."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from statistics import median_high
from typing import Any, NamedTuple

from asqp.analysis.cleaning import as_text
from asqp.analysis.contents import is_figure, is_sentence
from asqp.analysis.headings import column_names, hint, simplify
from asqp.analysis.rows import Row, Table

HEADER_WITHIN = 30  # Rows.
TOP = 50  # Rows, from which the header is found.
_TITLES = 4  # Rows, above a table of one column.
_JUDGED = 300  # Columns.
_SURVEY_MONKEY = ("Response", "Open-Ended Response")  # Its subheadings, which mark no reply.
_QUALTRICS = '{"ImportId"'  # Starts its third row, which is neither headings nor data.

Cells = Sequence[Any]


class BadLine(NamedTuple):
    """Stands for a row of cells, where a line could not be cut into any."""

    text: str
    error: str


class Header(NamedTuple):
    #: Empty if the table has no header.
    cells: list[str]
    #: The first row of data.
    start: int
    #: The rows before the header, or before the data if there is none.
    above: int


def filled(cells: Iterable[Any]) -> int:
    return sum(cell is not None and str(cell).strip() != "" for cell in cells)


def _trimmed(cells: Cells, most: int | None = None) -> list[str]:
    texts = (
        [] if isinstance(cells, BadLine) else [as_text(cell)[:300].strip() for cell in cells[:most]]
    )
    while texts and not texts[-1]:
        texts.pop()
    return texts


def known_headings(cells: Iterable[str], asked: Sequence[str]) -> int:
    """How many are usual headings. One that can only be the text's counts twice."""
    names, count = {simplify(name) for name in asked if not name.isdecimal()}, 0
    for cell in filter(None, cells):
        found = hint(cell)
        if simplify(cell) in names or (found.text == 2 and found.has("text")):
            count += 2
        else:
            count += found.known and not cell.endswith((".", "!")) and not is_figure(cell)
    return count


def _contrasts(row: list[str], below: list[list[str]]) -> int:
    """The columns that have words in `row`, and numbers or dates under them."""
    columns = ([cell for cell in column if cell] for column in zip_longest(*below))
    return sum(
        bool(cell) and 2 * sum(map(is_figure, column)) > len(column)
        for cell, column in zip(row, columns, strict=False)
    )


def _heads(row: list[str], below: list[list[str]], asked: Sequence[str]) -> bool:
    """Whether the first full row, which has few usual headings or none, is a header."""
    if any(map(is_figure, row)):
        numbered = list(filter(None, row))  # As pandas heads columns that have no names.
        return numbered == [str(n) for n in range(len(numbered))]
    if _contrasts(row, below) or any(hint(c).text == 2 or c.endswith(("?", ":")) for c in row):
        return True
    # A form's prompt, such as "Deixe seu comentário", is a sentence too.
    prompts = [
        c for c in row if (hint(c).text or hint(c).box) and c[-1] not in ".!" and len(c) < 60
    ]
    said = [cell for cell in row if is_sentence(cell) and cell not in prompts]
    if len(row) == 1 and not said:  # One word may be a review, such as "Adorei".
        return row[0].islower() or bool(hint(row[0]).meanings - {"?"})
    return not said or (known_headings(row, asked) > 0 and not any(c[-1] in ".!" for c in said))


def _is_second(first: list[str], row: list[str], below: list[list[str]]) -> bool:
    """Whether `row` goes on with the header: subheadings, or a survey's questions."""
    cells = list(filter(None, row))
    if not cells or any(map(is_figure, cells)) or row == first:
        return False
    if any(cell in _SURVEY_MONKEY for cell in cells):
        return True
    gaps = any(cell and not above for above, cell in zip_longest(first, row))
    usual = sum(hint(cell).known for cell in cells)
    if usual == len(cells):
        return gaps or known_headings(cells, ()) > len(cells) or _contrasts(row, below) > 0
    return (gaps and usual > 1) or (_contrasts(row, below) > 1 and usual > 0)


def _joined(first: list[str], second: list[str]) -> list[str]:
    """A heading over several subheadings is written once, above the first."""
    names, group = [], ""
    for above, under in zip_longest(first, second, fillvalue=""):
        group = above or (group if under else "")
        under = "" if under in _SURVEY_MONKEY else under
        names.append(
            under if hint(under).text == 2 or group == under else f"{group} {under}".strip()
        )
    return names


def find_header(top: Sequence[Cells], asked: Sequence[str]) -> Header:
    """Titles and notes above a table are told by being narrower, or by a usual header below."""
    rows = [_trimmed(cells, _JUDGED) for cells in top]
    widths = [len(row) if len(row) < 2 or filled(row) > 1 else 1 for row in rows]
    full = [i for i, width in enumerate(widths[:HEADER_WITHIN]) if width >= median_high(widths[i:])]
    first = next((i for i in full if rows[i]), 0)

    def is_usual(i: int) -> bool:
        """Further down, more is asked of a row: data too may say "hotel" or "positivo"."""
        row, others = rows[i], [other for other in rows if other != rows[i]]
        unique = [cell for n, cell in enumerate(row) if all(r[n : n + 1] != [cell] for r in others)]
        known, figures = known_headings(unique, asked), sum(map(is_figure, row))
        most = 2 * known > filled(row) and not figures and (len(row) > 1 or i <= first + _TITLES)
        return known >= 2 and (most or (i == first and known > figures))

    usual = list(filter(is_usual, range(min(len(rows), HEADER_WITHIN))))
    at = next((i for i in usual if i in full), usual[-1] if usual else first)
    if at not in usual and not _heads(rows[at], rows[at + 1 :], asked):
        start = next((i for i in range(at) if widths[i] > 1), at)
        return Header([], start, start)
    above = rows[at - 1] if at and not any(map(is_figure, rows[at - 1])) else []
    if filled(above) > 1 and not all(rows[at]) and known_headings(above, asked):
        return Header(_joined(above, rows[at]), at + 1, at - 1)
    if rows[at + 1 :] and _is_second(rows[at], rows[at + 1], rows[at + 2 :]):
        return Header(_joined(rows[at], rows[at + 1]), at + 2, at)
    return Header([str(cell) if filled([cell]) else "" for cell in top[at]], at + 1, at)


def from_grid(grid: Iterable[Cells], asked: Sequence[str], *, strict: bool) -> Table:
    """With `strict`, a row longer than the header is an error."""
    lines = iter(grid)
    top = list(islice((cells for cells in lines if filled(cells) or len(cells) == 1), TOP))
    top = [cells for cells in top if not any(str(c).startswith(_QUALTRICS) for c in cells[:1])]
    if not any(map(filled, top)):
        return Table.of(())
    header, start, above = find_header(top, asked)
    if header:
        width = max(len(header), len(top[start - 1]))
    else:
        width = median_high(len(cells) for cells in top[start:])
    columns = column_names(header[: len(_trimmed(header))] if header else [None] * width)

    def rows() -> Iterator[Row]:
        for cells in chain(top[start:], lines):
            if isinstance(cells, BadLine):
                yield Row({"line": cells.text}, cells.error)
            elif header and cells == top[start - 1]:
                continue  # The header again, where two exports were joined.
            elif filled(cells) or len(cells) == width == 1:
                row = dict.fromkeys(columns) | dict(zip(columns, cells, strict=False))
                extra = list(enumerate(cells[len(columns) :], len(columns) + 1))
                row |= {f"column {number}": cell for number, cell in extra if filled([cell])}
                too_wide = strict and filled(cells[width:])
                yield Row(row, f"{len(cells)} cells under {width} headings" if too_wide else None)

    return replace(Table.of(rows(), columns), above=above)
