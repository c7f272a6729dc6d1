"""The day of a date, as review sites and spreadsheets spell it."""

import datetime
import re
from collections.abc import Set
from functools import lru_cache
from typing import Any

from dateutil import parser

from asqp.language.lexicon import strip_accents

_MONTHS = """jan janeiro ene enero january janv janvier januar gen gennaio
fev fevereiro feb febrero february fevr fevrier februar febbraio
mar marco marzo march mars marz
abr abril apr april avr avril aprile
mai maio may mayo mag maggio
jun junho junio june juin juni giu giugno
jul julho julio july juil juillet juli lug luglio
ago agosto aug august aout
set setembro sep sept septiembre setiembre september septembre settembre
out outubro oct octubre october octobre okt oktober ott ottobre
nov novembro noviembre november novembre
dez dezembro dic diciembre dec december decembre dezember dicembre"""
_YEARS = range(1990, 2100)
_TIME = re.compile(
    r"t?(?<!\d)\d\d?(?::\d\d|h\d*)[\d:.,]*\s*(?:[ap]\.?m\b)?\s*(?:[a-z]*[+-][\d:]+)?"
)
_ORDINAL = re.compile(r"(?<=\d)(?:[º°ªo]|er|st|nd|rd|th)\b|\.(?!\d)")
# A month's number or name, without which a cell need not be parsed.
_HAS_MONTH = re.compile(rf"\d[-/. ]\d|^\d{{8}}$|(?<![a-z])(?:{'|'.join(_MONTHS.split())})(?![a-z])")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?)[-/.](\d\d?)[-/.](?:\d{4}|\d\d)\b")
_YEAR_FIRST = re.compile(r"(?<![\d/.-])\d{4}(?:[-/.]\d|\d{4}$)")
_SHORT_YEAR = re.compile(r"^([a-z]+)[-/](\d\d)$")  # Excel's "abr/25".
_NUMBER = re.compile(r"(\d{5}|\d{9,19})(?:[.,]\d+)?")


class _Words(parser.parserinfo):
    MONTHS = [tuple(line.split()) for line in _MONTHS.splitlines()]


_PARSER = parser.parser(_Words())


def day_or_month_first(date: str) -> str | None:
    """ "dmy" for 24/02/2025, "mdy" for 02/24/2025, "?" for 01/02/2025, and None for any other."""
    match = _YEAR_LAST.search(date[:100])
    one, two = map(int, match.groups()) if match else (0, 0)
    if one == two or min(one, two) > 12:
        return None
    return "dmy" if one > 12 else "mdy" if two > 12 else "?"


def day_order(signs: Set[str | None]) -> str | None:
    """The order of dates that gave these signs, or None if some need one and none settles it."""
    if ("dmy" in signs) != ("mdy" in signs):
        return "dmy" if "dmy" in signs else "mdy"
    return None if "?" in signs else "dmy"


def _counted(digits: str) -> datetime.date:
    """From Excel's days since 1899, or Unix time in seconds or any finer unit."""
    if len(digits) == 5:
        return datetime.date(1899, 12, 30) + datetime.timedelta(int(digits))
    seconds = int(digits) // 1000 ** ((len(digits) - 9) // 3)
    return datetime.date(1970, 1, 1) + datetime.timedelta(seconds=seconds)


@lru_cache(maxsize=10_000)
def _spelt(text: str, order: str | None) -> datetime.date | None:
    sign = day_or_month_first(text)
    if (sign == "?" and not order) or not _HAS_MONTH.search(text):
        return None
    month_first = (order if sign == "?" else sign) == "mdy" or _YEAR_FIRST.search(text)
    first = {"dayfirst": not month_first, "fuzzy": True}
    text = _SHORT_YEAR.sub(r"\1 20\2", text)
    try:
        # A year or a month that the text lacks comes from the default, so the two would differ.
        one, other = (
            _PARSER.parse(text, datetime.datetime(n, n, 1), True, **first).date() for n in (1, 3)
        )
    except (ValueError, OverflowError):
        return None
    return one if one == other else None


def day_of(value: Any, order: str | None = None) -> str | None:
    """YYYY-MM-DD, with day 1 for a month. With no `order`, 01/02/2025 is not guessed."""
    text = "" if value is None else str(value).strip()
    if len(text) > 80:
        return None
    day: datetime.date | None
    if number := _NUMBER.fullmatch(text):
        day = _counted(number[1])
    else:
        plain = text.lower() if text.isascii() else strip_accents(text.lower())
        day = _spelt(_ORDINAL.sub("", _TIME.sub(" ", plain)).strip(), order)
    return day.isoformat() if day and day.year in _YEARS else None
