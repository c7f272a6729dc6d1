"""A table of texts and labels, checked and cut into folds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from asqp.analysis import headings
from asqp.analysis.facts import Choices
from asqp.analysis.rows import flatten
from asqp.errors import InputError
from asqp.language.terms import usual_spellings
from asqp.schema import Label
from asqp.tables.inputs import lay_out
from asqp.tables.readers import naming, open_tables

FOLDS = 4
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)(?:[.,]0*)?")

Fold = tuple[np.ndarray, np.ndarray]


@dataclass
class Dataset:
    """With `titled`, each text's first line is its title."""

    texts: list[str]
    labels: dict[str, list[Label]]
    groups: list[str] | None = None
    titled: bool = False

    def subset(self, rows: Sequence[int] | np.ndarray) -> "Dataset":
        labels = {name: [values[i] for i in rows] for name, values in self.labels.items()}
        groups = [self.groups[i] for i in rows] if self.groups else None
        return Dataset([self.texts[i] for i in rows], labels, groups, self.titled)

    def folds(self, target: str, minimum: int = FOLDS) -> list[Fold]:
        """Shuffled, stratified (training rows, validation rows). A group stays in one fold."""
        labels = self.labels[target]
        counts = Counter(labels)
        if len(counts) < 2:
            raise InputError(f"The target {target!r} needs at least two classes.")
        rarest, count = counts.most_common()[-1]
        if count < minimum:
            raise InputError(
                f"The class {rarest!r} of {target!r} has {count} rows: the folds need {minimum}."
            )
        if self.groups and len(set(self.groups)) < FOLDS:
            raise InputError(f"There are too few groups for {FOLDS} folds.")
        splitter = StratifiedGroupKFold if self.groups else StratifiedKFold
        folds = list(
            splitter(FOLDS, shuffle=True, random_state=0).split(labels, labels, self.groups)
        )
        for train, _ in folds:
            for absent in set(counts) - {labels[i] for i in train}:
                raise InputError(f"The class {absent!r} of {target!r} is in too few groups.")
        return folds


def _cell(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _labels(column: str, values: list[str]) -> list[Label]:
    """Whole numbers if most are, else strings, with one spelling for variants in letter case."""
    numbers = [_WHOLE_NUMBER.fullmatch(value) for value in values]
    numeric = 2 * sum(map(bool, numbers)) > len(values)
    for row, (value, number) in enumerate(zip(values, numbers, strict=True), 1):
        if not value or (numeric and not number):
            kind = "a whole number" if numeric else "a label"
            raise InputError(f"Row {row} has {value!r} in column {column!r}, which is not {kind}.")
    if numeric:
        return [int(number[1]) for number in numbers if number]
    usual = usual_spellings(values)
    return [usual[value] for value in values]


def read_dataset(
    path: Path,
    targets: Sequence[str],
    text_column: str | None = None,
    title_column: str | None = None,
    group_column: str | None = None,
) -> Dataset:
    """Read a table. A target is `NAME` or `NAME=COLUMN`.

    `NAME=A|B` takes whichever column the table has, and a final `?` makes the target optional.
    """
    asked = [text_column] if text_column else []
    with open_tables(path, asked) as sheets:
        with naming(path):
            layouts = lay_out(sheets, Choices(asked, "none", "none", "none"), [])
        tables = [(table, layouts[table.sheet]) for table in sheets if table.sheet in layouts]
        read = [(row, layout) for table, layout in tables for row in table.rows]
    rows, columns = [row for row, _ in read], tables[0][0].columns

    def column(name: str) -> list[str]:
        found = headings.find(columns, name)
        return [_cell(row.cells.get(found)) for row in rows]

    with naming(path):
        if not rows:
            raise InputError("There are no rows to read.")
        for number, row in enumerate(rows, 1):
            if row.error:
                raise InputError(f"Row {number} cannot be read: {row.error}.")
        bodies = (
            (_cell(flatten(row.cells).get(name)) for name in layout.bodies) for row, layout in read
        )
        texts = ["\n".join(filter(None, cells)) for cells in bodies]
        if title_column:
            titled = zip(column(title_column), texts, strict=True)
            texts = [f"{' '.join(title.split())}\n{text}" for title, text in titled]
        labels = {}
        for target in targets:
            name, _, source = target.removesuffix("?").partition("=")
            choices = (source or name).split("|")
            found = headings.guess(columns, [headings.simplify(choice) for choice in choices])
            if found or not target.endswith("?"):
                labels[name] = _labels(found or choices[0], column(found or choices[0]))
        groups = column(group_column) if group_column else None
    return Dataset(texts, labels, groups, bool(title_column))
