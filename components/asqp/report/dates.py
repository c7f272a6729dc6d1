"""The month of a date, as review sites and spreadsheets spell it."""

import datetime
import re
from collections.abc import Iterable

from asqp.language.lexicon import strip_accents

Month = tuple[int, int]

# The first three letters in Portuguese, Spanish and English.
_NAMES = (
    "jan ene, fev feb, mar, abr apr, mai may, jun, jul, ago aug, set sep, out oct, nov, dez dic dec"
)
_MONTHS = {name: i for i, names in enumerate(_NAMES.split(","), 1) for name in names.split()}
_YEAR_FIRST = re.compile(r"\b(\d{4})[-/.](\d\d?)(?!\d)|^(\d{4})(\d\d)\d\d$")
_YEAR_LAST = re.compile(r"\b(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b")
_NO_DAY = re.compile(r"^(\d\d?)[-/.](\d{4})$")
# The last name before the year, since Spanish has "martes" for Tuesday.
_NAMED = re.compile(rf"^.*\b({'|'.join(_MONTHS)})[a-z]*\b(?:.*?\b(\d{{4}})\b|[-/.]+(\d\d)$)")
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")  # Excel's days since 1899-12-30.


def day_order(values: Iterable[str]) -> str | None:
    """The order, dmy or mdy, or None if some date reads both ways and none settles it."""
    pairs = [
        (int(m[1]), int(m[2]))
        for v in values
        if not _YEAR_FIRST.search(v) and (m := _YEAR_LAST.search(v))
    ]
    day_first, month_first = any(a > 12 >= b for a, b in pairs), any(b > 12 >= a for a, b in pairs)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    return "dmy" if all(a == b for a, b in pairs) else None


def month_of(value: str, order: str) -> Month | None:
    text = strip_accents(value[:100].strip().lower())
    if match := _YEAR_FIRST.search(text):
        year, month = int(match[1] or match[3]), int(match[2] or match[4])
    elif match := _YEAR_LAST.search(text):
        year, month = int(match[3]), int(match[2 if order == "dmy" else 1])
    elif match := _NO_DAY.search(text):
        year, month = int(match[2]), int(match[1])
    elif match := _NAMED.search(text):
        year, month = int(match[2] or match[3]), _MONTHS[match[1]]
    elif match := _SERIAL.fullmatch(text):
        date = datetime.date(1899, 12, 30) + datetime.timedelta(int(match[1]))
        year, month = date.year, date.month
    else:
        return None
    year += 2000 * (year < 100)
    return (year, month) if 1 <= month <= 12 and 1990 <= year < 2100 else None
