"""Records as a pandas DataFrame."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from asqp.analysis.nesting import rows_of
from asqp.analysis.record import FINDING_COLUMNS, Record, finding_cells, findings

_ROW = {
    "row": "int64",
    "status": "string",
    "language": "string",
    "repeat": "bool",
    "analyzed_text": "string",
}
_TYPES = _ROW | {
    name: "Int64" if name.endswith(("_start", "_end")) else "string" for name in FINDING_COLUMNS
}
_TYPES["score"] = "float64"


def as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.Series):
        return table.to_frame("text" if table.name is None else table.name)
    if isinstance(table, pd.DataFrame):
        return table
    items = [table] if isinstance(table, str | Mapping) else table
    return pd.DataFrame([row.cells for row in rows_of(items)])


def quad_frame(table: pd.DataFrame, records: Iterable[Record]) -> pd.DataFrame:
    """The table's own index, columns and types are kept. A name that is taken gains "source_"."""
    lines, labels, nothing = [], [], [None] * len(FINDING_COLUMNS)
    for record in records:
        about = [record[key] for key in ("row", "status", "language", "repeat", "text")]
        quads = [finding_cells(found) for found in findings(record) if found["opinion"]]
        for cells in quads or [nothing]:
            lines.append([*about, *cells])
            labels.append(record["labels"])
    predicted = pd.DataFrame(labels).convert_dtypes().add_prefix("predicted_")
    added = pd.DataFrame(lines, columns=list(_TYPES)).astype(_TYPES).join(predicted)

    def free(name: Any) -> Any:
        renamed = name
        while renamed in added.columns or (renamed != name and renamed in table.columns):
            renamed = f"source_{renamed}"
        return renamed

    own = table.iloc[added["row"].to_numpy() - 1].rename(columns=free)
    return pd.concat([own.reset_index(drop=True), added], axis=1).set_axis(own.index)
