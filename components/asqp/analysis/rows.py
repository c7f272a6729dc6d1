"""What every source of reviews gives: named columns and a stream of rows."""

import datetime
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

_SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 5_000_000
_NOT_TEXT = re.compile("[\ud800-\udfff]")


class Row(NamedTuple):
    cells: dict[str, Any]
    #: Why the row cannot be trusted, if it cannot. Its cells then hold what could be read.
    error: str | None = None


class Merged(str):
    """The value of a merged cell, in a row below its first."""


def plain(value: Any) -> Any:
    """A cell as JSON can hold it."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' empty cells.
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if hasattr(value, "tolist"):  # numpy's numbers and arrays.
        return plain(value.tolist())
    return value.hex() if isinstance(value, bytes) else str(value)


def flatten(cells: dict[str, Any]) -> dict[str, Any]:
    """Objects within objects, as columns with names such as "user.name"."""
    flat: dict[str, Any] = {}
    for name, cell in cells.items():
        if isinstance(cell, dict):
            flat |= {f"{name}.{inner}": value for inner, value in flatten(cell).items()}
        else:
            flat[name] = cell
    return flat


def _checked(row: Row) -> Row:
    cells = json.dumps(row.cells, ensure_ascii=False)
    if _NOT_TEXT.search(cells):
        return Row(json.loads(_NOT_TEXT.sub("\ufffd", cells)), "bytes in another encoding")
    return row


@dataclass
class Table:
    columns: list[str]
    rows: Iterator[Row]
    #: The first rows that are sound, flattened. They are in `rows` too.
    sample: list[dict[str, Any]]
    sheet: str | None = None
    #: How many rows of titles and notes were passed over.
    above: int = 0

    @classmethod
    def of(cls, rows: Iterable[Row], columns: Iterable[str] = ()) -> "Table":
        """Its columns are `columns`, and then any others that the first rows have."""
        rest, first, size = map(_checked, rows), [], 0
        for row in rest:
            first.append(row)
            size += sum(len(cell) for cell in row.cells.values() if isinstance(cell, str))
            if len(first) == _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
                break
        sample = [flatten(row.cells) for row in first if not row.error]
        return cls(list(dict.fromkeys(chain(columns, *sample))), chain(first, rest), sample)
