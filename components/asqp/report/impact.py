"""How many points of their rating guests take off when they complain of a topic.

A linear regression of the ratings on the topics that each review criticises and praises. Reviews
are compared within a place and a scale. A ridge draws a rare topic towards the usual complaint,
and a place's own penalties towards those of all places.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asqp.report.reviews import Reviews
from asqp.report.summary import COMPLAINT, PRAISE

#: The fewest ratings from which penalties are estimated, or a selection is ranked by them.
ENOUGH_RATINGS = 50
#: "Não volto" is the rating in words, and no cause of it: as a regressor it would hide the causes.
VERDICTS = ("overall", "general")
#: The weight of the two priors, in reviews.
_TOPIC_PRIOR, _PLACE_PRIOR = 3.0, 25.0
#: A place with fewer ratings has no level of its own, which would leave little to compare.
_OWN_LEVEL = 5
_BLOCK = 10_000


class Penalties(NamedTuple):
    """By topic, the points that a complaint takes off, and their standard errors."""

    points: np.ndarray
    errors: np.ndarray


class _Regression:
    def __init__(self, reviews: Reviews, topics: list[int]) -> None:
        rows = np.flatnonzero(reviews.rated)
        self.place = reviews.place[rows]
        self.x = np.hstack([reviews.says[rows, :, side][:, topics] for side in (COMPLAINT, PRAISE)])
        own = np.where(np.bincount(self.place)[self.place] >= _OWN_LEVEL, self.place + 1, 0)
        scales, scale = np.unique(reviews.own_scale[rows], return_inverse=True)
        self.level = np.unique(own * len(scales) + scale, return_inverse=True)[1]
        self.y = reviews.rating[rows] - self._means(reviews.rating[rows])[self.level]
        self.means = np.column_stack([self._means(column) for column in self.x.T])

    def _means(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.level, values) / np.bincount(self.level)

    def _blocks(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            yield self.x[block] - self.means[self.level[block]], self.y[block]

    def fit(
        self, rows: np.ndarray, prior: np.ndarray, centre: np.ndarray, doubt: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients drawn towards `centre`, whose covariance is `doubt`, and their own.

        Unhappy guests' ratings vary most, so the covariance is the sandwich estimate (HC2).
        """
        gram, moment = prior.copy(), prior @ centre
        for x, y in self._blocks(rows):
            gram += x.T @ x
            moment += x.T @ y
        inverse = np.linalg.inv(gram)
        coefficients, meat, noise = inverse @ moment, prior @ doubt @ prior, 0.0
        for x, y in self._blocks(rows):
            squares = (y - x @ coefficients) ** 2 / (1 - ((x @ inverse) * x).sum(axis=1))
            meat += (x.T * squares) @ x
            noise += squares.sum() / len(rows)
        return coefficients, inverse @ (meat + noise * prior) @ inverse


def penalties(reviews: Reviews) -> dict[int | None, Penalties]:
    """Of all the reviews (`None`), and of each place with enough ratings. Empty with too few."""
    topics = [number for number, topic in enumerate(reviews.topics) if topic not in VERDICTS]
    if not topics or reviews.rated.sum() < ENOUGH_RATINGS:
        return {}
    model, count = _Regression(reviews, topics), len(topics)
    if np.allclose(model.y, 0):
        return {}
    # Only a topic's distance from the mean of its side is held back, and the mean next to not.
    prior = np.kron(np.eye(2), _TOPIC_PRIOR * (np.eye(count) - 0.99 / count))
    pooled = model.fit(np.arange(len(model.y)), prior, np.zeros(2 * count), 0 * prior)
    fits: dict[int | None, tuple[np.ndarray, np.ndarray]] = {None: pooled}
    by_place = np.split(np.argsort(model.place), np.cumsum(np.bincount(model.place))[:-1])
    for place, rows in enumerate(by_place):
        if len(rows) == len(model.y):
            fits[place] = pooled
        elif len(rows) >= ENOUGH_RATINGS:
            fits[place] = model.fit(rows, _PLACE_PRIOR * np.eye(2 * count), *pooled)

    def by_topic(coefficients: np.ndarray, covariance: np.ndarray) -> Penalties:
        values = np.zeros((2, len(reviews.topics)))
        values[:, topics] = -coefficients[:count], np.sqrt(np.diag(covariance)[:count])
        return Penalties(*values)

    return {place: by_topic(*fit) for place, fit in fits.items()}
