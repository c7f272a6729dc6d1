"""A table's layout: the use of each column, worked out once from a sample of its rows."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from asqp.analysis.cleaning import as_text, own_words
from asqp.analysis.contents import contents_of
from asqp.analysis.facts import Choices, FactColumns
from asqp.analysis.headings import hint
from asqp.analysis.record import Entry, Part
from asqp.analysis.rows import Merged, Row, Table, flatten
from asqp.analysis.texts import find_texts, find_title, is_second_hand, is_stock

_TOTAL = re.compile(r"(?i)(?:total|m[eé]dia|promedio|average|moyenne|durchschnitt)(?: geral)?:?")


class Layout:
    def __init__(self, table: Table, choices: Choices) -> None:
        columns = contents_of(table)
        texts = find_texts(columns, choices.text_columns)
        #: The columns that are read, without the title.
        self.bodies = [column.name for column in texts]
        self.facts = facts = FactColumns(columns, texts, choices)
        used = {facts.id, facts.place, facts.date, facts.rating, *(text.name for text in texts)}
        spare = [column for column in columns if column.name not in used]
        if not choices.text_columns and (title := find_title(spare)):
            spare.remove(title)
            texts.insert(0, title)
        #: The box of each column that is read.
        self.texts = {column.name: column.box for column in texts}
        #: Whether a heading, or the user, says that these are reviews.
        self.is_named = bool(choices.text_columns) or any(c.hint.text or c.box for c in texts)
        self._titles = [c for c in texts if c.hint.has("title") and len(texts) > 1]
        self._stock: set[str] = set()
        self._above = table.above
        self._left_out = [
            column.name
            for column in spare
            if column.is_prose
            or (column.has_words and (is_second_hand(column) or column.hint.text))
        ]

    def _stated(self, cells: dict[str, Any]) -> dict[str, Any]:
        """The cells that facts are read from: none in a row of totals, which is no guest's."""
        if any(as_text(cells.get(name)).strip() for name in self.texts):
            return cells
        first = next(filter(None, map(as_text, cells.values())), "").strip()
        return {} if _TOTAL.fullmatch(first) else cells

    def settle(self, rows: Iterable[Row]) -> None:
        self.facts.settle(self._stated(flatten(row.cells)) for row in rows if not row.error)
        # A guest's "Bom" is told from the site's by the kind of table that it is in.
        scale = self.facts.scale if self.facts.rating else None
        booking = any(self.texts.values()) or scale == 10
        self._stock = {
            c.name for c in self._titles if booking or (not scale and c.share(is_stock) >= 0.5)
        }

    def described(self) -> list[str]:
        """What is read and what is left out, and then any warnings."""

        def use(name: str, box: str | None) -> str:
            role = box or ("title" if hint(name).has("title") else "text")
            return f"{role} {name!r}{' (but not stock labels)' * (name in self._stock)}"

        chosen = ", ".join([*(use(*item) for item in self.texts.items()), *self.facts.described()])
        unread = ", ".join(map(repr, self._left_out[:8])) + ", ..." * (len(self._left_out) > 8)
        left_out = [f"Not analysed: {unread}."] * bool(unread)
        left_out += [f"Rows above the table: {self._above}."] * bool(self._above)
        return [" ".join([f"{chosen}.", *left_out]), *self.facts.notes]

    def entries(self, rows: Iterable[Row], **origin: str) -> Iterator[Entry]:
        """`source` has every cell but those that are in the parts unchanged."""
        for number, (cells, error) in enumerate(rows, 1):
            flat, parts = flatten(cells), []
            source = dict(cells if self.texts.keys() <= cells.keys() else flat)
            for name, box in self.texts.items():
                cell = flat.get(name, cells.get(name))
                text, translation = own_words(cell)
                if isinstance(cell, Merged) or (name in self._stock and is_stock(text)):
                    text = ""
                if cell is None or cell == text:
                    source.pop(name, None)
                parts.append(Part(name, text, box, translation))
            where: Any = {"row": number, **origin}
            yield Entry(where, parts, source, self.facts.read(self._stated(flat)), error)


def text_entries(text: str) -> Iterator[Entry]:
    table = Table.of([Row({"text": text})])
    return Layout(table, Choices(["text"])).entries(table.rows)
