"""Which columns give a review's id, place, date and rating."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from asqp.analysis import headings
from asqp.analysis.dates import day_of, day_order
from asqp.analysis.record import Facts


@dataclass(frozen=True)
class Choices:
    """What the user says of a table's columns, by name or by number."""

    text_columns: Sequence[str] = ()
    date_column: str | None = None
    group_column: str | None = None
    rating_column: str | None = None
    date_order: str | None = None


def _number(cell: Any) -> float | None:
    try:
        return float(str(cell).replace(",", "."))
    except ValueError:
        return None


class FactColumns:
    def __init__(self, columns: Sequence[str], sample: Sequence[dict], choices: Choices) -> None:
        self.id, self.place, self.date, self.rating = (
            headings.find(columns, asked) if asked else headings.guess(columns, usual)
            for asked, usual in [
                (None, ["id"]),
                (choices.group_column, headings.GROUP),
                (choices.date_column, headings.DATE),
                (choices.rating_column, ["nota", "pontuacao", "rating", "estrelas"]),
            ]
        )
        self.order = choices.date_order or day_order(row.get(self.date) for row in sample)
        self.scale = 10 if any((_number(row.get(self.rating)) or 0) > 5 for row in sample) else 5

    def read(self, cells: dict) -> Facts:
        key, place = (" ".join(str(cells.get(c) or "").split()) for c in (self.id, self.place))
        rating = _number(cells.get(self.rating))
        return Facts(
            id=key or None,
            place=place or None,
            date=day_of(cells.get(self.date), self.order),
            rating=rating,
            rating_scale=None if rating is None else self.scale,
        )
