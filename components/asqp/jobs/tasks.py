"""The rows of the input files, in batches."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from asqp.analysis import headings
from asqp.analysis.facts import Choices, FactColumns
from asqp.analysis.record import Entry, Part
from asqp.tables.readers import naming, open_tables

_BATCH_ROWS = 2000
_BATCH_CHARACTERS = 500_000


def _as_text(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return json.dumps(cell, ensure_ascii=False)


def read_tasks(paths: Sequence[Path], choices: Choices, kind: str | None) -> Iterator[Entry]:
    """An entry for each row. Rows count from 1 in each table."""
    for path in paths:
        with open_tables(path, choices.text_columns, kind) as tables:
            for table in tables:
                sample = list(islice(table.rows, 1000))
                with naming(path):
                    columns = headings.text_columns(table.columns, choices.text_columns)
                    facts = FactColumns(table.columns, [row.cells for row in sample], choices)
                boxes = {column: headings.box_of(column) for column in columns}
                origin: Any = {"file": str(path)} if len(paths) > 1 else {}
                if len(tables) > 1:
                    origin["sheet"] = str(table.sheet)
                for number, (cells, error) in enumerate(chain(sample, table.rows), 1):
                    parts = [Part(c, _as_text(cells.pop(c, None)), boxes[c]) for c in columns]
                    yield Entry({"row": number, **origin}, parts, cells, facts.read(cells), error)


def batches(tasks: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for task in tasks:
        batch.append(task)
        size += sum(len(part.text) for part in task.parts)
        if len(batch) == _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
