"""The figures of docs/report.md, from tallies.

The page needs them for any filter, so `page/figures.js` has the same few formulas. It takes its
constants from here, and a test holds the two together.
"""

from collections.abc import Iterator
from datetime import date
from math import hypot, log, sqrt
from typing import NamedTuple

import numpy as np

from asqp.report.impact import ENOUGH_RATINGS, VERDICTS, Penalties
from asqp.report.reviews import Reviews, Tally
from asqp.report.summary import COMPLAINT, PRAISE

#: Standard errors in the margin of a 95% interval.
MARGIN = 1.96
#: Standard errors in a difference beyond noise. Strict, since two dozen topics are tested at once.
BEYOND_NOISE = 2.8
#: Fewer reviews than this are compared with nothing.
FEW_REVIEWS = 10
#: A period is partial if the reviews' dates span less than this part of it.
WHOLE_PERIOD = 0.9
#: The months in each kind of period.
GRAINS = {"month": 1, "quarter": 3, "year": 12}


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's interval for a share."""
    centre = count + MARGIN**2 / 2
    margin = MARGIN * sqrt(count * (total - count) / total + MARGIN**2 / 4)
    return (centre - margin) / (total + MARGIN**2), (centre + margin) / (total + MARGIN**2)


def difference(count: int, total: int, other_count: int, other_total: int) -> int:
    """1 or -1 if the first share is higher or lower beyond noise, or else 0.

    A G-test with Yates' correction, which stays close to Fisher's exact test on small counts.
    """
    if min(total, other_total) < FEW_REVIEWS:
        return 0
    share = (count + other_count) / (total + other_total)
    excess = count - share * total
    if abs(excess) <= 0.5:
        return 0
    sign = 1 if excess > 0 else -1
    excess -= sign / 2
    cells = [
        (share * total, excess),
        ((1 - share) * total, -excess),
        (share * other_total, -excess),
        ((1 - share) * other_total, excess),
    ]
    statistic = 2 * sum((due + more) * log(1 + more / due) for due, more in cells)
    return sign if statistic >= BEYOND_NOISE**2 else 0


def verdict(ours: Tally, theirs: Tally, topic: int, side: int) -> str | None:
    """Whether `ours` are "better" or "worse" beyond noise, in complaints or in praise."""
    counts = ours.saying[topic, side], ours.reviews, theirs.saying[topic, side], theirs.reviews
    sign = difference(*map(int, counts)) * (1 if side == PRAISE else -1)
    return {1: "better", -1: "worse"}.get(sign)


class Priority(NamedTuple):
    """A topic's complaints. The last three are None in a ranking by share."""

    topic: int
    count: int  # type: ignore[assignment]
    share: float
    penalty: float | None = None
    #: The points that the average rating loses, and the margin of their 95% interval.
    cost: float | None = None
    margin: float | None = None


def ranking(topics: list[str], tally: Tally, penalties: Penalties | None) -> list[Priority]:
    """The topics with complaints, the costliest first or, with too few ratings, the commonest."""
    ranked, total = [], int(tally.reviews)
    for topic, count in enumerate(tally.saying[:-1, COMPLAINT].tolist()):
        if not count or topics[topic] in VERDICTS:
            continue
        share = count / total
        if penalties is None or tally.rated < ENOUGH_RATINGS:
            ranked.append(Priority(topic, count, share))
        else:
            points, error = float(penalties.points[topic]), float(penalties.errors[topic])
            margin = MARGIN * hypot(share * error, points * sqrt(share * (1 - share) / total))
            ranked.append(Priority(topic, count, share, points, share * points, margin))
    return sorted(ranked, key=lambda row: (-(row.cost or 0), -row.count))


class Period(NamedTuple):
    start: date
    partial: bool
    tally: Tally
    before: Tally


def periods(reviews: Reviews, months: int) -> list[Period]:
    """The periods of so many months that have reviews, in order."""
    days = reviews.day[reviews.dated]
    numbers = np.unique(reviews.month[reviews.dated] // months)
    slots = np.union1d(numbers, numbers - 1)
    groups = np.searchsorted(slots, reviews.month // months)
    tallies, found = reviews.tally(reviews.dated, groups, len(slots)), []
    for number, slot in zip(numbers, np.searchsorted(slots, numbers), strict=True):
        ends = (np.array([number, number + 1]) * months).astype("datetime64[M]")
        start, end = ends.astype("datetime64[D]").astype(int)
        covered = (min(end, days.max() + 1) - max(start, days.min())) / (end - start)
        partial = bool(covered < WHOLE_PERIOD)
        found.append(Period(ends[0].item(), partial, tallies.of(slot), tallies.of(slot - 1)))
    return found


def changes(trend: list[Period]) -> Iterator[tuple[Period, int, int, str]]:
    """What moved in the last period, and in the one before if that is partial: each with its
    topic, side and verdict."""
    for period in trend[: -3 if trend and trend[-1].partial else -2 : -1]:
        for side in (COMPLAINT, PRAISE):
            for topic in range(len(period.tally.saying) - 1):
                if moved := verdict(period.tally, period.before, topic, side):
                    yield period, topic, side, moved
