"""The pairs of an aspect and an opinion that the linker's network is asked about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

TokenRange = tuple[int, int]


def lay_out(ranges: Sequence[Sequence[TokenRange]], bounds: np.ndarray) -> np.ndarray:
    """Each text's token ranges, as ranges in the texts laid end to end, which start at `bounds`."""
    flat = np.array([span for spans in ranges for span in spans], int).reshape(-1, 2)
    return flat + np.repeat(bounds[:-1], [len(spans) for spans in ranges])[:, None]


@dataclass
class Candidates:
    """The spans of a batch, as token ranges in its texts laid end to end, and their pairs."""

    aspects: np.ndarray
    opinions: np.ndarray
    #: Rows of (aspect number, opinion number). One past the last span stands for an absent one.
    pairs: np.ndarray

    @classmethod
    def build(
        cls,
        aspects: np.ndarray,
        opinions: np.ndarray,
        bounds: np.ndarray,
        max_distance: int,
        implicit: bool,
    ) -> "Candidates":
        """Pair spans that start within `max_distance` tokens. Opinions must be in text order.

        With `implicit`, each span is also paired with an absent one.
        """
        starts = aspects[:, 0]
        owner = bounds.searchsorted(starts, side="right") - 1
        low = opinions[:, 0].searchsorted(np.maximum(starts - max_distance, bounds[owner]))
        high = opinions[:, 0].searchsorted(np.minimum(starts + max_distance + 1, bounds[owner + 1]))
        counts = high - low
        left = np.repeat(np.arange(len(aspects)), counts)
        right = np.arange(len(left)) - np.repeat(np.cumsum(counts) - counts - low, counts)
        if implicit:
            a, o = len(aspects), len(opinions)
            left = np.concatenate([left, np.arange(a), np.full(o, a)])
            right = np.concatenate([right, np.full(a, o), np.arange(o)])
        return cls(aspects, opinions, np.stack([left, right], axis=1))

    def ranges(self) -> tuple[np.ndarray, np.ndarray]:
        """The aspect's and the opinion's tokens for each pair: (0, 0) for an absent one."""
        absent = np.zeros((1, 2), int)
        aspects, opinions = (np.concatenate([x, absent]) for x in (self.aspects, self.opinions))
        return aspects[self.pairs[:, 0]], opinions[self.pairs[:, 1]]
