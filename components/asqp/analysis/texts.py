"""Which columns hold what the guest wrote."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations

from asqp.analysis import headings
from asqp.analysis.contents import Contents, best
from asqp.errors import InputError

#: Booking's words for a score, which it shows as the title when the guest wrote none.
_STOCK = re.compile(
    "Excep?cional|Soberbo|Fantástico|Fabuloso|Ótimo|Bom|Agradável|Aceitável|Satisfatório|OK"
    "|Razoável|Decep?cionante|Fraco|Mau|Ruim|Péssimo|Muito (?:bom|mau|ruim)|Exceptional|Superb"
    "|Wonderful|Fabulous|Good|Pleasant|Passable|Okay|Fair|Disappointing|Poor|Bad"
    "|Very (?:[Gg]ood|[Pp]oor)|Bien|Agradable|Aceptable|Mal|Pésimo|Muy (?:bien|mal)"
    "|Exceptionnel|Fabuleux|Superbe|Très bien|Agréable|Décevant|Médiocre|Außergewöhnlich"
    "|Hervorragend|Fabelhaft|Sehr gut|Gut|Ansprechend|Enttäuschend|Schlecht|Eccezionale"
    "|Eccellente|Favoloso|Ottimo|Buono|Carino|Deludente|Scarso"
)
_OTHER_USE = ("name", "id", "other", "date", "count", "place", "location", "guest", "parent")


class _Rank(IntEnum):
    """How likely a column is to be the review. A heading decides only among columns of prose."""

    NONE = 0
    TITLE = 1
    DOUBTFUL = 2  # Under a review's heading, but labels, a blurb or replies.
    ANSWER = 3  # A survey's answer or a translation, which will do if it is all there is.
    DESCRIPTION = 4
    PROSE = 5
    HINTED_WORDS = 6
    HINTED_PROSE = 7
    NAMED_PROSE = 8


class NoReviews(InputError):
    """A table has no column that could hold reviews."""


def is_stock(title: str) -> bool:
    return bool(_STOCK.fullmatch(title.strip()))


def _named(columns: Sequence[Contents]) -> str:
    return " and ".join(repr(column.name) for column in columns)


def is_second_hand(column: Contents) -> bool:
    """Whether the heading marks an owner's reply or a translation."""
    return column.hint.has("reply", "owner", "translation")


def _rank(column: Contents) -> _Rank:
    hint = column.hint
    if column.box or hint.has("parent") or not column.has_words:
        return _Rank.NONE
    guests = column.is_prose and not column.is_reply
    if is_second_hand(column):
        alone = hint.only("reply") or not hint.has("reply", "owner")
        return _Rank.ANSWER if alone and guests else _Rank.NONE
    if hint.text and guests:
        return _Rank.NAMED_PROSE if hint.text == 2 else _Rank.HINTED_PROSE
    if hint.text:
        labels = not hint.has("text") and column.length <= 3  # "Avaliação" over "Muito bom".
        if labels or column.is_reply or (column.repeats and column.length > 5):
            return _Rank.DOUBTFUL
        return _Rank.PROSE if column.repeats else _Rank.HINTED_WORDS
    if not guests or (hint.known and hint.has(*_OTHER_USE)):
        return _Rank.NONE
    if hint.has("title"):
        return _Rank.TITLE
    return _Rank.DESCRIPTION if hint.has("description", *_OTHER_USE) else _Rank.PROSE


def _settled(rivals: list[Contents]) -> list[Contents] | None:
    """The columns to read among equally likely ones, or None if only the user can tell."""
    rivals = best(rivals, lambda column: 1 + column.hint.has("original"))
    pairs = [pair for one, other in combinations(rivals, 2) for pair in one.pairs(other)]
    if pairs and all(one == other for one, other in pairs):
        return best(rivals, lambda column: sum(map(bool, column.cells)))[:1]
    one_heading = len({column.name.partition(" (")[0] for column in rivals}) == 1
    first, *others = rivals  # With no headings, a short column before a long one is its title.
    bare = not first.hint.meanings - {"?"} and len(first.name.split()) < 3
    titled = bare and len(others) == 1 and 2 * first.length < others[0].length
    return rivals if not pairs or one_heading or titled else None


def _last_resort(columns: Sequence[Contents]) -> list[Contents]:
    """With no words anywhere: a column that is empty, or is the text by every other sign."""
    usual = [c for c in columns if not is_second_hand(c) and (c.hint.text or c.box)]
    found = [c for c in usual if not c.filled or c.hint.has("text")]
    alone = [c for c in columns if len(columns) == 1 and (c.has_words or usual)]
    return [c for c in found if c.box] or best(found, lambda c: c.hint.text)[:1] or alone


def find_texts(columns: Sequence[Contents], asked: Sequence[str] = ()) -> list[Contents]:
    """The columns asked for, of which one must be there, or else the text or the two boxes."""
    names = [column.name for column in columns]
    if asked:
        found = [c for name in asked for c in columns if c.name == headings.lookup(names, name)]
        if not found:
            raise NoReviews(f"There is no column {asked[0]!r}. {headings.listing(names)}")
        return list(dict.fromkeys(found))
    boxes = [
        c for c in columns if c.box and not is_second_hand(c) and (c.has_words or not c.filled)
    ]
    rivals = best(columns, _rank)
    rank = _rank(rivals[0]) if rivals else _Rank.NONE
    hinted, empty = (
        any(c.hint.text for c in rivals),
        [c for c in _last_resort(columns) if not c.filled],
    )
    if any(box.is_prose or (box.filled and rank < _Rank.PROSE) for box in boxes):
        rivals = rivals if hinted and rank >= _Rank.PROSE else []
        chosen = None if any(c.pairs(box) for c in rivals for box in boxes) else rivals + boxes
        rivals += boxes
    elif rivals and not hinted and empty:  # The first rows may just have no comment.
        rivals += empty
        chosen = empty if rank < _Rank.PROSE else None if empty[0].hint.has("text") else rivals[:1]
    else:
        chosen = _settled(rivals) if rivals else _last_resort(columns)
    if chosen is None:
        raise InputError(
            f"Several columns could hold the reviews, {_named(rivals)}: choose with "
            "--text-column, which can be repeated."
        )
    if not chosen:
        raise NoReviews(
            f"No column seems to hold reviews: choose with --text-column. {headings.listing(names)}"
        )
    return [column for column in columns if column in chosen]


def find_title(columns: Sequence[Contents]) -> Contents | None:
    """The guest's title, among the columns that have no other use."""

    def is_title(column: Contents) -> bool:
        blurb = column.repeats and len(column.filled) > 3 and len(set(column.filled)) < 3
        usual = column.hint.has("title") and column.hint.only("title", "review", "text", "original")
        return usual and column.has_words and not blurb

    return next(filter(is_title, columns), None)
