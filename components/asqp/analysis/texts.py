"""Which columns hold what the guest wrote."""

from collections.abc import Sequence
from itertools import combinations

from asqp.analysis import headings
from asqp.analysis.contents import Contents, best
from asqp.errors import InputError

#: Booking's words for a score, which it shows as the title when the guest wrote none.
_STOCK = frozenset(
    [
        "excecional",
        "excepcional",
        "soberbo",
        "fantástico",
        "fabuloso",
        "ótimo",
        "muito bom",
        "bom",
        "agradável",
        "aceitável",
        "satisfatório",
        "ok",
        "razoável",
        "dececionante",
        "decepcionante",
        "fraco",
        "mau",
        "muito mau",
        "ruim",
        "muito ruim",
        "péssimo",
        "exceptional",
        "superb",
        "wonderful",
        "fabulous",
        "very good",
        "good",
        "pleasant",
        "passable",
        "okay",
        "fair",
        "disappointing",
        "poor",
        "very poor",
        "bad",
        "muy bien",
        "bien",
        "agradable",
        "aceptable",
        "mal",
        "muy mal",
        "pésimo",
    ]
)
_OTHER_USE = ("name", "id", "other", "date", "count", "place", "location", "guest", "parent")


class NoReviews(InputError):
    """A table has no column that could hold reviews."""


def is_stock(title: str) -> bool:
    return title[:1].isupper() and title.strip().lower() in _STOCK


def _named(columns: Sequence[Contents]) -> str:
    return " and ".join(repr(column.name) for column in columns)


def is_second_hand(column: Contents) -> bool:
    """Whether the heading marks an owner's reply or a translation."""
    return column.hint.has("reply", "owner", "translation")


def _rank(column: Contents) -> int:
    """How likely a column is to be the review. The heading decides among columns of prose."""
    hint = column.hint
    if hint.box or hint.has("parent") or not column.has_words:
        return 0
    if is_second_hand(column):  # Unless it is all there is: a survey's answer, or a translation.
        alone = hint.only("reply") or not hint.has("reply", "owner")
        return 3 * (alone and column.is_prose and not column.is_reply)
    if hint.text and column.is_prose:
        return 2 if column.is_reply else 7 + hint.text
    if hint.text and (hint.has("text") or column.length > 3):
        return 2 if column.is_reply else 6 if column.repeats else 7
    if hint.text:  # Labels such as "Muito bom", under a heading that may mean a score.
        return 2
    if column.is_prose and not (hint.known and hint.has(*_OTHER_USE)) and not column.is_reply:
        return 1 if hint.has("title") else 4 if hint.has("description", *_OTHER_USE) else 5
    return 0


def _settled(rivals: list[Contents]) -> list[Contents] | None:
    """The columns to read among equally likely ones, or None if only the user can tell."""
    rivals = best(rivals, lambda column: 1 + column.hint.has("original"))
    pairs = [pair for one, other in combinations(rivals, 2) for pair in one.pairs(other)]
    if pairs and all(one == other for one, other in pairs):
        return best(rivals, lambda column: sum(map(bool, column.cells)))[:1]
    one_heading = len({column.name.partition(" (")[0] for column in rivals}) == 1
    titled = (
        len(rivals) == 2 and not rivals[0].hint.text and 2 * rivals[0].length < rivals[1].length
    )
    return rivals if not pairs or one_heading or titled else None


def _last_resort(columns: Sequence[Contents]) -> list[Contents]:
    """With no words anywhere: a column that is empty, or is the text by every other sign."""
    usual = [c for c in columns if not is_second_hand(c) and (c.hint.text or c.hint.box)]
    found = [c for c in usual if not c.filled or c.hint.has("text")]
    alone = [c for c in columns if len(columns) == 1 and (c.has_words or usual)]
    return [c for c in found if c.hint.box] or best(found, lambda c: c.hint.text)[:1] or alone


def find_texts(columns: Sequence[Contents], asked: Sequence[str] = ()) -> list[Contents]:
    """The columns asked for, of which one must be there, or else the text or the two boxes."""
    names = [column.name for column in columns]
    if asked:
        found = [c for name in asked for c in columns if c.name == headings.lookup(names, name)]
        if not found:
            raise NoReviews(f"There is no column {asked[0]!r}. {headings.listing(names)}")
        return list(dict.fromkeys(found))
    boxes = [c for c in columns if c.hint.box and not is_second_hand(c)]
    boxes = [c for c in boxes if not c.filled or (c.has_words and (c.length > 1 or c.hint.known))]
    rivals = best(columns, _rank)
    rank = _rank(rivals[0]) if rivals else 0
    if rank > 6 and not any(box.is_prose for box in boxes):
        boxes = []
    if any(box.filled for box in boxes):
        rivals = rivals if rank > 5 else []
        chosen = None if any(c.pairs(box) for c in rivals for box in boxes) else rivals + boxes
        rivals += boxes
    elif rank in (1, 4, 5) and (empty := [c for c in _last_resort(columns) if not c.filled]):
        rivals += empty  # The first rows have no comment, and some other column has prose.
        chosen = empty if rank < 5 else None if empty[0].hint.has("text") else rivals[:1]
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
