"""The reviews of the input files, each table by its own layout."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from asqp.analysis import headings
from asqp.analysis.facts import Choices
from asqp.analysis.layout import Layout
from asqp.analysis.record import Entry
from asqp.analysis.rows import Row, Table
from asqp.analysis.texts import NoReviews
from asqp.errors import InputError
from asqp.tables.readers import STANDARD_STREAM, naming, open_tables

Layouts = dict[str | None, Layout]


def is_file(path: Path) -> bool:
    """Whether it can be read twice, unlike a pipe."""
    return path != STANDARD_STREAM and (path.is_file() or not path.exists())


def lay_out(tables: Sequence[Table], choices: Choices, notes: list[str]) -> Layouts:
    """The layout of each sheet that has reviews, by its name. `notes` gains the others."""
    layouts, failures = {}, []
    for table in tables:
        try:
            layouts[table.sheet] = Layout(table, choices)
        except NoReviews as error:
            failures.append(error)
        except InputError as error:
            raise InputError(f"Sheet {table.sheet!r}: {error}") if tables[1:] else error from None
    if not layouts:
        raise failures[0]
    # Beside sheets whose headings name reviews, prose under no such heading is a cover or notes,
    # unless the sheet is just as wide, and has one of their headings or none at all.
    named = [t.columns for t in tables if t.sheet in layouts and layouts[t.sheet].is_named]
    for table in tables:
        own = {name.lower() for name in table.columns if not name.startswith("column ")}
        alike = not named or any(
            len(table.columns) == len(other) > 1 and (not own or own & set(map(str.lower, other)))
            for other in named
        )
        if table.sheet not in layouts or not (layouts[table.sheet].is_named or alike):
            layouts.pop(table.sheet, None)
            notes.append(f"The sheet {table.sheet!r} seems to have no reviews, and is left out.")
    return layouts


class Inputs:
    """Files are read through once when this is made, so that any fault shows before the work.

    `tell` is given a line on what is read from each table, and on what is not.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        choices: Choices,
        kind: str | None = None,
        tell: Callable[[str], object] = lambda line: None,
    ) -> None:
        self.paths, self.choices, self.kind, self.tell = (
            list(dict.fromkeys(paths)),
            choices,
            kind,
            tell,
        )
        self.layouts: dict[Path, Layouts] = {}
        self._unseen = list(choices.text_columns)
        for path in filter(is_file, self.paths):
            notes: list[str] = []
            with open_tables(path, choices.text_columns, kind, notes) as tables:
                self._survey(path, tables, notes)

    def _survey(self, path: Path, tables: list[Table], notes: list[str]) -> None:
        with naming(path):
            layouts = self.layouts[path] = lay_out(tables, self.choices, notes)
            for table in tables:
                self._unseen = [n for n in self._unseen if not headings.lookup(table.columns, n)]
            if self._unseen and len(self.layouts) == len(self.paths):
                headings.find(tables[0].columns, self._unseen[0])
        for table in tables:
            if layout := layouts.get(table.sheet):
                layout.settle(table.rows if is_file(path) else map(Row, table.sample))
                where = f"{path}, sheet {table.sheet!r}" if tables[1:] else path
                for line in layout.described():
                    self.tell(f"{where}: {line}")
        for line in notes:
            self.tell(f"{path}: {line}")

    def __iter__(self) -> Iterator[Entry]:
        for path in self.paths:
            notes: list[str] = []
            with open_tables(path, self.choices.text_columns, self.kind, notes) as tables:
                if path not in self.layouts:
                    self._survey(path, tables, notes)
                layouts = self.layouts[path]
                for table in (table for table in tables if table.sheet in layouts):
                    origin = {"file": str(path)} if len(self.paths) > 1 else {}
                    origin |= {"sheet": str(table.sheet)} if len(layouts) > 1 else {}
                    yield from layouts[table.sheet].entries(table.rows, **origin)
