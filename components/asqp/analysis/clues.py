"""The likeliest columns for a review's id, place, date and rating, by contents and heading.

Each function gives one column or none, or several if they are equally likely and disagree.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

from asqp.analysis import headings
from asqp.analysis.contents import Contents, best, is_date, is_sentence
from asqp.analysis.dates import day_of
from asqp.analysis.ratings import score_of

Columns = Sequence[Contents]

_PLACE_NAME = re.compile(r"\b(?:Hotel|Pousada|Hostel|Resort|Restaurante?|Hostal|Posada|Inn)\b")
_SATISFACTION = re.compile(r"(?i)\bnps\b|satisf|recomm?[ae]nd|empfehl|consigl")
_OF_REVIEW = ("review", "text", "written", "guest")
_NOT_THE_GUESTS = ("reply", "owner", "scraped", "parent", "count")


def _disagreeing(rivals: Columns, read: Callable[[str], set[Any]]) -> Columns:
    """The fullest column, and those that say otherwise. `read` gives all that a cell may mean."""
    first, *others = sorted(rivals, key=lambda column: -sum(map(bool, column.cells)))

    def differs(column: Contents) -> bool:
        values = [(read(one), read(other)) for one, other in first.pairs(column)]
        return 2 * sum(one.isdisjoint(other) for one, other in values) >= len(values) > 0

    return [first, *filter(differs, others)]


def ids(columns: Columns, texts: Columns) -> Columns:
    def rank(column: Contents) -> int:
        hint = column.hint
        if not (hint.has("id") and hint.only("id", "review", "text") and column.filled):
            return 0
        if column.repeats and not all(text.follows(column) for text in texts if text.filled):
            return 0  # The place's.
        return 1 + hint.has("review", "text")

    return best(columns, rank)[:1]


def _is_kind_of_place(cell: str) -> bool:
    return cell.isalpha() and headings.hint(cell).has("place")


def _names_places(column: Contents, columns: Columns) -> bool:
    """Whether a bare "title" or "name" is the place's, as Google Maps' exporters have it."""
    keys = [c for c in columns if c.hint.has("id") and c.hint.has("place", "location")]
    keyed = any(column.follows(key) and key.follows(column) for key in keys)
    recurs, usual = len(set(column.filled)) < len(column.filled), column.share(_PLACE_NAME.search)
    if column.hint.has("name"):  # It is more often the guest's, which no report may show.
        guests = any(c.hint.has("guest") for c in columns)
        return usual >= 0.5 or (keyed and (guests or column.repeats))
    if keyed:
        return recurs or column.length > 1 or len(column.filled) > 1
    proper = column.length > 1 and column.share(is_sentence) < 0.5
    return proper and (column.repeats or (recurs and usual >= 0.5))


def places(columns: Columns) -> Columns:
    def rank(column: Contents) -> float:
        hint = column.hint
        if not column.filled or column.share(_is_kind_of_place) > 0.5:
            return 0
        if hint.only("place", "location", "name", "title", "id", "parent", "text"):
            if hint.has("place") or (hint.has("location") and hint.has("name", "id")):
                if not column.has_words or (hint.has("id") and column.length < 2):
                    return 1 + column.has_words / 2  # An id will do, if there is no name.
                return 5 + hint.has("name", "title") - hint.has("id")
            if hint.has("parent") and hint.has("name", "title"):
                return 3 + 1 / (1 + column.name.count(headings.PARENT))
            if hint.only("name", "title"):
                return (2.5 + hint.has("title") / 2) * _names_places(column, columns)
        named = column.share(_PLACE_NAME.search) >= 0.5 > column.share(is_sentence)
        return 2 * (named and not hint.has("other", "guest", "title"))

    return best(columns, rank)[:1]


def _date_rank(column: Contents) -> int:
    hint = column.hint
    if hint.has(*_NOT_THE_GUESTS) or (hint.has("guest") and not hint.only("guest", "date")):
        return 0
    if not hint.has("date", "written", "stay"):
        return 2 * (column.share(is_date) >= 0.8)
    if column.length > 9 or not column.share(lambda cell: day_of(cell, "dmy")):
        return 0
    return 1 if hint.has("stay") else 5 if hint.has(*_OF_REVIEW) else 4 if hint.known else 3


def dates(columns: Columns) -> Columns:
    """The day of writing, or else of the stay."""
    rivals = best(columns, _date_rank)
    if not rivals or _date_rank(rivals[0]) < 4:
        return rivals[:1]  # Such as the check-in and the check-out.
    return _disagreeing(rivals, lambda cell: {day_of(cell, "dmy"), day_of(cell, "mdy")})


def _rating_rank(column: Contents) -> float:
    hint = column.hint
    if hint.has(*_NOT_THE_GUESTS, "id", "date", "other", "aspect", "location"):
        return 0
    scores = [found[0] for cell in column.filled if (found := score_of(cell))]
    if 2 * sum(score == 0 or 1 <= score <= 100 for score in scores) <= len(column.filled):
        return 0
    if hint.has("rating") and hint.only("rating", "overall", *_OF_REVIEW):
        return 5 if hint.has("overall", *_OF_REVIEW) else 4
    if max(scores) > 10:
        return 0
    if hint.has("review") and hint.only("review", "overall", "guest"):
        return 0 if headings.simplify(column.name).endswith("s") else 3  # "Reviews" counts them.
    if hint.only("class") and min(scores) >= 1:
        return 2
    if hint.has("overall"):  # From here on, a form's questions.
        return 1.5
    if hint.has("rating") and (hint.has("?") or not hint.has("place")):
        return 1
    return 0.5 * (max(scores) > 2 and bool(_SATISFACTION.search(column.name)))


def ratings(columns: Columns, place: Columns) -> Columns:
    """The guest's score for the whole stay: not the hotel's stars, nor the cleanliness' score."""
    rivals = best(columns, _rating_rank)
    if not rivals or (len(rivals) > 1 and _rating_rank(rivals[0]) < 2):
        return []

    def is_the_places(column: Contents) -> bool:
        return len(set(column.filled)) == 1 or any(p.repeats and column.follows(p) for p in place)

    rivals = best(rivals, lambda column: 2 - is_the_places(column))
    return _disagreeing(rivals, lambda cell: {score_of(cell)})
