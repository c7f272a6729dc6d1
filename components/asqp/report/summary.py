"""What a set of records says, in the few arrays from which every figure is computed."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import date
from itertools import islice
from math import nan
from typing import Any, NamedTuple, TypeVar

from asqp.analysis.record import Record, findings
from asqp.schema import NEGATIVE, POSITIVE

STATUSES = ("ok", "empty", "other_language", "too_long", "error")
#: A review's sides, as numbers.
COMPLAINT, PRAISE, NEUTRAL = SIDES = range(3)
SIDE_NAMES = ("complaint", "praise", "neutral")
#: The day of a review with no date. Others count from 1970-01-01.
NO_DAY = -(2**31)
_EPOCH = date(1970, 1, 1).toordinal()

Key = TypeVar("Key", bound=Hashable)


def side_of(polarity: str) -> int:
    """For any corpus' name of a polarity, such as "Positive"."""
    return {NEGATIVE: COMPLAINT, POSITIVE: PRAISE}.get(polarity[:3].upper(), NEUTRAL)


def is_counted(record: Record) -> bool:
    return not record["repeat"] and (record["status"] == "ok" or bool(record["quads"]))


def is_listed(record: Record) -> bool:
    """A review that the model cannot read is in no figure, but a person may read it."""
    return is_counted(record) or (not record["repeat"] and record["status"] == "other_language")


class Wording(NamedTuple):
    """One way in which something was said. An absent aspect or opinion is ""."""

    topic: str
    side: int
    language: str
    term: str
    aspect: str
    opinion: str


class Numbering(dict[Key, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


def _wordings(record: Record) -> Iterable[Wording]:
    languages = {column["name"]: column["language"] for column in record.get("columns", ())}
    for found in islice(findings(record), len(record["quads"])):
        yield Wording(
            found["topic"] or found["category"],
            side_of(found["polarity"]),
            languages.get(found.get("column", "")) or record["language"] or "pt",
            found["term"],
            found["aspect"]["text"].lower(),
            found["opinion"]["text"].lower(),
        )


class Summary:
    """Grows a record at a time. It keeps a few numbers for each, and none of its text."""

    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        #: The rows that count in no figure, by status or as "repeat".
        self.left_out: Counter[str] = Counter()
        self.places, self.languages = Numbering[str](), Numbering[str]()
        self.wordings = Numbering[Wording]()
        #: A value for each listed review; `said` has the wordings of all, `opinions` for each.
        self.columns = {
            name: array("i") for name in ("counted", "place", "language", "day", "opinions")
        }
        self.ratings, self.scales, self.said = array("d"), array("d"), array("i")
        #: By language, the findings so far, which every output of a run shares.
        self.findings: dict[str, Any] = {}

    def add(self, records: Iterable[Record]) -> None:
        self.findings.clear()
        for record in records:
            self.statuses[record["status"]] += 1
            if not is_counted(record):
                self.left_out["repeat" if record["repeat"] else record["status"]] += 1
            if is_listed(record):
                self._add_review(record)

    def _add_review(self, record: Record) -> None:
        said = [self.wordings[wording] for wording in _wordings(record)]
        self.said.extend(said)
        when, rating, scale = record["date"], record["rating"], record["rating_scale"]
        values = (
            is_counted(record),
            self.places[record["place"] or ""],
            self.languages[record["language"] or ""],
            date.fromisoformat(when).toordinal() - _EPOCH if when else NO_DAY,
            len(said),
        )
        for column, value in zip(self.columns.values(), values, strict=True):
            column.append(value)
        self.ratings.append(nan if rating is None or not scale else rating)
        self.scales.append(0 if rating is None or not scale else scale)
