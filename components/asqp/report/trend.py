"""Praise and complaints over time."""

from collections import defaultdict
from dataclasses import dataclass

from asqp.report.dates import Month, day_order, month_of
from asqp.report.words import Words
from asqp.tables.summary import Tally

_MOST_PERIODS = 20


@dataclass
class Trend:
    periods: list[tuple[str, Tally]]
    #: Why opinions, or the whole trend, are left out.
    note: str | None = None


def _label(period: int, months: int, words: Words) -> str:
    year, month = divmod(period * months, 12)
    if months == 1:
        return f"{words['months'].split()[month]} {year}"
    return f"{words['quarter']}{month // 3 + 1} {year}" if months == 3 else str(year)


def trend(by_date: dict[str, Tally], order: str | None, words: Words) -> Trend:
    """Opinions by month, quarter or year, from their counts by the date cell's text."""
    order = order or day_order(by_date)
    if order is None:
        return Trend([], words["ambiguous_dates"])
    months: dict[str, Month | None] = {value: month_of(value, order) for value in by_date}
    numbers = {value: 12 * found[0] + found[1] - 1 for value, found in months.items() if found}
    undated = [value for value in by_date if value not in numbers]
    note = None
    if undated:
        count = words.number(sum(by_date[value].total() for value in undated))
        note = words["undated"].format(count=count, example=max(undated)[:40])
    if not numbers:
        return Trend([], note)
    first, last = min(numbers.values()), max(numbers.values())
    step = next((n for n in (1, 3) if last // n - first // n < _MOST_PERIODS), 12)
    periods: dict[int, Tally] = defaultdict(Tally)
    for value, number in numbers.items():
        periods[number // step].update(by_date[value])
    span = range(first // step, last // step + 1)
    return Trend([(_label(period, step, words), periods[period]) for period in span], note)
