"""A review's id, place, date and rating, under the same keys whatever the site."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from asqp.analysis import clues, headings
from asqp.analysis.cleaning import as_name, as_text
from asqp.analysis.contents import Contents
from asqp.analysis.dates import day_of, day_or_month_first, day_order
from asqp.analysis.ratings import five_star_site, scale_of, score_of
from asqp.analysis.record import Facts
from asqp.errors import InputError


@dataclass(frozen=True)
class Choices:
    """What the user says of a table. A column is a name or a number from 1, or "none"."""

    text_columns: Sequence[str] = ()
    date_column: str | None = None
    group_column: str | None = None
    rating_column: str | None = None
    date_order: str | None = None
    rating_scale: int | None = None


class FactColumns:
    """Unless `strict`, two plausible columns are named in `notes`, and neither is read."""

    def __init__(
        self, columns: clues.Columns, texts: clues.Columns, choices: Choices, strict: bool = True
    ) -> None:
        #: What the user should know of the choice, and of the cells that `settle` saw.
        self.notes: list[str] = []
        names, free = [c.name for c in columns], [c for c in columns if c not in texts]

        def choose(asked: str | None, rivals: Sequence[Contents], option: str) -> Any:
            if asked:
                unwanted = asked.lower() == "none" and not headings.lookup(names, asked)
                return None if unwanted else headings.find(names, asked)
            if len(rivals) < 2:
                return rivals[0].name if rivals else None
            doubt = f"Both {rivals[0].name!r} and {rivals[1].name!r} are plausible: choose with "
            if strict:
                raise InputError(f"{doubt}{option}.")
            return self.notes.append(f"{doubt}{option}.")

        places = clues.places(free)
        self.id = choose(None, clues.ids(free, texts), "")
        self.place = choose(choices.group_column, places, "--group-column")
        self.date = choose(choices.date_column, clues.dates(free), "--date-column")
        self.rating = choose(choices.rating_column, clues.ratings(free, places), "--rating-column")
        self.order, self.scale = choices.date_order, choices.rating_scale
        #: The sites whose scores stay out of 5 in a sheet that also has others, out of 10.
        self._fives: set[str] = set()
        self._boxes = any(text.box for text in texts)
        self._vague = not choices.rating_column and headings.hint(self.rating or "").has("class")

    def settle(self, rows: Iterable[dict[str, Any]]) -> None:
        """Work out the dates' order and the ratings' scale, from as many rows as can be seen."""
        signs, scores = set(), Counter[float]()
        tops: dict[str, float] = {}
        unread, examples = Counter[str](), dict[str, str]()
        for cells in rows:
            date, rating = (as_text(cells.get(name)).strip() for name in (self.date, self.rating))
            signs.add(day_or_month_first(date))
            if score := score_of(rating):
                scores[score[1] or score[0]] += 1
                if site := five_star_site(cells):
                    tops[site] = max(score[0], tops.get(site, 0))
            for kind, cell, value in (
                ("Dates", date, day_of(date, "dmy")),
                ("Ratings", rating, score),
            ):
                if cell and not value:
                    unread[kind] += 1
                    examples.setdefault(kind, cell[:40])
        if self._vague and max(scores, default=0) <= 3:
            self.rating = None  # Two or three classes of sentiment.
        self.order = self.order or day_order(signs)
        if not self.scale:
            self.scale = scale_of(scores, self.rating or "", self._boxes)
            self._fives = {site for site, top in tops.items() if top <= 5 < self.scale}
        if not self.order:
            self.notes.append(
                f"No date in {self.date!r} shows if the day or the month is first: those that "
                "read both ways are left out. Give --date-order dmy or mdy."
            )
        for kind, count in unread.items():
            self.notes.append(f"{kind} that cannot be read, such as {examples[kind]!r}: {count:,}.")

    def read(self, cells: dict[str, Any]) -> Facts:
        rating, scale = score_of(cells.get(self.rating)) or (None, None)
        five = self._fives and five_star_site(cells) in self._fives
        scale = scale or (5 if five else self.scale)
        rated = rating is not None and scale is not None and rating <= scale
        return Facts(
            id=as_name(cells.get(self.id)),
            place=as_name(cells.get(self.place)),
            date=day_of(cells.get(self.date), self.order),
            rating=rating if rated else None,
            rating_scale=scale if rated else None,
        )

    def described(self) -> list[str]:
        named = {"place": self.place, "date": self.date, "id": self.id, "rating": self.rating}
        parts = [f"{role} {name!r}" for role, name in named.items() if name]
        fives = f" (5 for {', '.join(sorted(self._fives))})" * bool(self._fives)
        return [*parts[:-1], f"{parts[-1]} out of {self.scale}{fives}"] if self.rating else parts
