"""A summary's reviews as numpy columns, and the counts of any groups of them."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from asqp.language.variants import name_key
from asqp.report.summary import NO_DAY, SIDES, Numbering, Summary

#: Where middling and high ratings begin, as parts of the scale: 3 and 4 of 5, or 6 and 8 of 10.
BANDS = (0.6, 0.8)


class Tally(NamedTuple):
    """The counts of some reviews. Each may have a first axis, for several groups."""

    reviews: np.ndarray
    rated: np.ndarray
    points: np.ndarray
    #: By topic and side, the reviews that say so. The last topic stands for any.
    saying: np.ndarray

    def of(self, group: int) -> "Tally":
        return Tally(*(values[group] for values in self))

    def less(self, part: "Tally") -> "Tally":
        return Tally(*(whole - some for whole, some in zip(self, part, strict=True)))

    @property
    def rating(self) -> float | None:
        return float(self.points / self.rated) if self.rated else None


def _places(spellings: list[str], used: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The places, each by its commonest spelling, and each review's."""
    numbers, names = Numbering[str](), dict[int, str]()
    for spelling in np.argsort(-np.bincount(used), kind="stable"):
        name = " ".join(spellings[spelling].split())
        names.setdefault(numbers[name_key(name)], name)
    place = np.array([numbers[name_key(name)] for name in spellings], dtype=int)
    return list(names.values()), place[used]


class Reviews:
    def __init__(self, summary: Summary) -> None:
        columns = {name: np.array(values, dtype=int) for name, values in summary.columns.items()}
        self.counted, self.day = columns["counted"] > 0, columns["day"]
        self.places, self.place = _places(list(summary.places), columns["place"])
        self.languages, self.language = list(summary.languages), columns["language"]
        self.dated = self.counted & (self.day != NO_DAY)
        self.month = self.day.astype("datetime64[D]").astype("datetime64[M]").astype(int)

        #: Ratings are brought to the commonest scale in proportion: 8 of 10 is 4 of 5.
        self.own_scale = np.array(summary.scales)
        self.scales = [scale for scale, _ in Counter(filter(None, summary.scales)).most_common()]
        self.scale = self.scales[0] if self.scales else 1.0
        part = np.array(summary.ratings) / np.maximum(self.own_scale, 1e-9)
        self.rating, self.rated = part * self.scale, self.counted & (self.own_scale > 0)
        #: 0 for no rating, then 1 to 3 for low to high.
        self.band = np.where(self.own_scale > 0, 1 + np.digitize(part.round(6), BANDS), 0)

        self.wordings = list(summary.wordings)
        self.topics = sorted({wording.topic for wording in self.wordings})
        #: For each opinion, its wording and its review.
        self.said, self.opinions = np.array(summary.said, dtype=int), columns["opinions"]
        self.said_in = np.repeat(np.arange(len(self.day)), self.opinions)
        numbers = {topic: number for number, topic in enumerate(self.topics)}
        kinds = np.array([(numbers[w.topic], w.side) for w in self.wordings], dtype=int)
        #: Whether a review says anything, by topic and side. The last topic stands for any.
        self.says = np.zeros((len(self.day), len(self.topics) + 1, len(SIDES)), dtype=bool)
        self.says[self.said_in, *kinds.reshape(-1, 2)[self.said].T] = True
        self.says[:, -1] = self.says.any(axis=1)

    def tally(self, chosen: np.ndarray, groups: np.ndarray, count: int) -> Tally:
        """The `chosen` reviews by `groups`, which numbers each review's from 0 to below `count`."""
        rated, width = chosen & self.rated, self.says.shape[1] * len(SIDES)
        review, kind = np.nonzero(self.says[chosen].reshape(-1, width))
        saying = np.bincount(groups[chosen][review] * width + kind, minlength=count * width)
        return Tally(
            np.bincount(groups[chosen], minlength=count),
            np.bincount(groups[rated], minlength=count),
            np.bincount(groups[rated], self.rating[rated], minlength=count),
            saying.reshape(count, *self.says.shape[1:]),
        )

    def total(self) -> Tally:
        return self.tally(self.counted, np.zeros_like(self.place), 1).of(0)

    def by_place(self) -> Tally:
        return self.tally(self.counted, self.place, len(self.places))
