"""The rows of the input files, in batches."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from asqp.jobs.records import Task
from asqp.tables import columns as headings
from asqp.tables.readers import naming, open_tables

_BATCH_ROWS = 2000
_BATCH_CHARACTERS = 500_000


def _as_text(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return json.dumps(cell, ensure_ascii=False)


def read_tasks(
    paths: Sequence[Path], asked: Sequence[str], kind: str | None, needed: Sequence[str] = ()
) -> Iterator[Task]:
    """A task for each row. Rows count from 1 in each table. `needed` columns must be there."""
    for path in paths:
        with open_tables(path, asked, kind) as tables:
            for table in tables:
                with naming(path):
                    columns = headings.text_columns(table.columns, asked)
                    for name in needed:
                        headings.find(table.columns, name)
                origin = {"file": str(path)} if len(paths) > 1 else {}
                if len(tables) > 1:
                    origin["sheet"] = str(table.sheet)
                for number, (cells, error) in enumerate(table.rows, 1):
                    texts = {column: _as_text(cells.pop(column, None)) for column in columns}
                    yield Task({"row": number, **origin}, texts, cells, error)


def batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    batch: list[Task] = []
    size = 0
    for task in tasks:
        batch.append(task)
        size += sum(map(len, task.texts.values()))
        if len(batch) == _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
