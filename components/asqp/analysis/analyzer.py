"""The command's analysis, for Python: plain records and DataFrames."""

import logging
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import spacy
from spacy.language import Language

from asqp.analysis.batch import analyze_batch, batches
from asqp.analysis.facts import Choices
from asqp.analysis.headings import column_names, find
from asqp.analysis.layout import Layout
from asqp.analysis.nesting import rows_of
from asqp.analysis.record import Entry, Record
from asqp.analysis.repeats import Repeats
from asqp.analysis.rows import Row, Table, plain
from asqp.errors import InputError
from asqp.schema import SHARED_TASK

if TYPE_CHECKING:
    from pandas import DataFrame

DEFAULT_MODEL = "pt_asqp_ate"
_LOG = logging.getLogger("asqp")


def load_model(name: str | Path, scheme: str | None = None) -> Language:
    try:
        nlp = spacy.load(name)
        if scheme and (scheme != SHARED_TASK or "encoder" in nlp.pipe_names):
            nlp = spacy.load(name, config={"components.encoder.scheme": scheme})
        nlp("ok")  # Weights that are read on first use fail now too, as does a missing scheme.
    except MemoryError:
        raise
    except Exception as error:  # Damaged files raise whatever their parser does.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        fault = "cannot be used" if isinstance(error, InputError) else "is missing or damaged"
        raise InputError(f"The model {str(name)!r} {fault}: {cause}") from error
    return nlp


def _is_frame(rows: Any) -> bool:
    return hasattr(rows, "itertuples")


def _rows(source: Any) -> Iterator[Row]:
    if not _is_frame(source):
        return rows_of(source)
    names = column_names(source.columns)
    lines = source.itertuples(index=False, name=None)
    return (Row(dict(zip(names, map(plain, line), strict=True))) for line in lines)


class Analyzer:
    """Reviews in, the records of `asqp analyze` out. Any number of threads may share one.

    `model` is a pipeline's package name or folder, and `scheme` is "complete" or "asqp-pt". The
    other arguments are the command's options of the same names.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_MODEL,
        *,
        scheme: str | None = None,
        text_column: str | int | Sequence[str | int] | None = None,
        date_column: str | int | None = None,
        group_column: str | int | None = None,
        rating_column: str | int | None = None,
        date_order: str | None = None,
        rating_scale: int | None = None,
    ) -> None:
        if date_order not in (None, "dmy", "mdy"):
            raise InputError(f"The date order is 'dmy' or 'mdy', not {date_order!r}.")
        self._arguments = {k: v for k, v in locals().items() if k != "self"}
        texts = [text_column] if isinstance(text_column, str | int) else text_column or ()
        date, group, rating = (
            None if c is None else str(c) for c in (date_column, group_column, rating_column)
        )
        self._choices = Choices(
            list(map(str, texts)), date, group, rating, date_order, rating_scale
        )
        self._nlp, self._lock = load_model(model, scheme), threading.Lock()

    def __reduce__(self) -> Any:
        """Another process, such as Dask's or Spark's, loads the model for itself."""
        return partial(Analyzer, **self._arguments), ()

    def analyze(self, entries: Sequence[Entry]) -> list[Record]:
        """The unit of work, here or in a worker. It leaves `repeat` to whoever sees all rows."""
        with self._lock:  # A memory zone is for one thread. The encoder has threads of its own.
            return analyze_batch(self._nlp, entries)

    def records(self, rows: "Iterable[Any] | DataFrame") -> Iterator[Record]:
        """A record for each string, dict or row of a DataFrame, in order, a batch at a time."""
        rows = [rows] if isinstance(rows, str | Mapping) else rows
        table = Table.of(_rows(rows))
        if not table.columns:
            table.columns = list(self._choices.text_columns or ["text"])
        layout = Layout(table, self._choices)
        for name in self._choices.text_columns:
            find(table.columns, name)
        again = _is_frame(rows) or isinstance(rows, Sequence)
        layout.settle(_rows(rows) if again else map(Row, table.sample))
        chosen, *warnings = layout.described()
        _LOG.info("Reading %s", chosen)
        for warning in warnings:
            _LOG.warning(warning)
        repeats = Repeats()
        for batch in batches(layout.entries(table.rows)):
            yield from map(repeats.mark, self.analyze(batch))

    def frame(self, table: "Iterable[Any] | DataFrame") -> "DataFrame":
        """A line for each quad, or one for a row with none, with the row's own columns."""
        from asqp.analysis.frames import as_frame, quad_frame

        own = as_frame(table)
        return quad_frame(own, self.records(own))
