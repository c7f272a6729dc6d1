"""The two-stage search over n-gram features of the BUAA paper, and its unions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from asqp.models.ngrams import UNITS, Features
from asqp.training.classifier.trials import LONGEST, Setting, Trials

STAGE_1: dict[str, Sequence[Any]] = {
    "lowercase": (True, False),
    "stop_words": (False, True),
    "min_df": (1, 3, 5),
    "use_idf": (True, False),
}
STAGE_2: dict[str, Sequence[Any]] = {
    "max_features": (5_000, 10_000, 25_000, 30_000, 60_000),
    "norm": ("l2", "l1", None),
    "smooth_idf": (True, False),
    "sublinear_tf": (False, True),
}
TITLE_BLOCKS = (
    Features("char", (2, 5), sublinear_tf=True, title=True, weight=0.35),
    Features("word", (1, 2), max_features=10_000, sublinear_tf=True, title=True, weight=0.35),
)
_SURVIVORS = 2  # In each group, the settings that go on from the first fold to the others.
_WIDEST = 3  # Lengths in one range of character n-grams: at 25,000 features, more add nothing.


def ranges(unit: str) -> list[tuple[int, int]]:
    lengths = range(1 if unit == "word" else 2, LONGEST[unit] + 1)
    return [(low, high) for low in lengths for high in lengths if low <= high]


def grid(base: Features, axes: dict[str, Sequence[Any]]) -> list[Features]:
    """Every combination of the values on `axes`, less those that can change nothing."""
    found = (
        replace(base, **dict(zip(axes, values, strict=True))) for values in product(*axes.values())
    )
    return [
        features
        for features in found
        if (features.analyzer == "word" or not features.stop_words)
        and (features.use_idf or features.smooth_idf)
    ]


def _neighbours(base: Features, axes: dict[str, Sequence[Any]]) -> list[Features]:
    return list(dict.fromkeys(f for name in axes for f in grid(base, {name: axes[name]})))


def _race(
    trials: Trials, groups: list[list[Features]], stage: int, prune: bool
) -> list[list[Features]]:
    """Cross-validate each group, and return those that ran all folds, the best first."""
    if prune:
        trials.run([(f,) for group in groups for f in group], stage, [0])
        groups = [sorted(g, key=lambda f: -trials.mean((f,), [0]))[:_SURVIVORS] for g in groups]
    trials.run([(f,) for group in groups for f in group], stage)
    return [_ranked(trials, group) for group in groups]


def _ranked(trials: Trials, found: list[Features]) -> list[Features]:
    return sorted(dict.fromkeys(found), key=lambda features: -trials.mean((features,)))


def _climb(
    trials: Trials, bases: list[Features], axes: dict[str, Sequence[Any]], stage: int
) -> list[Features]:
    """Change one setting at a time, then try all the changes that helped together."""
    groups = [_neighbours(base, axes) for base in bases]
    winners = _race(trials, groups, stage, True)
    merged = []
    for base in bases:
        best = {
            name: getattr(
                max(grid(base, {name: axes[name]}), key=lambda f: trials.mean((f,), [0])), name
            )
            for name in axes
        }
        merged.append([base, replace(base, **best)])
    finals = _race(trials, merged, stage, False)
    return [_ranked(trials, a + b)[0] for a, b in zip(winners, finals, strict=True)]


def _best_of_each_kind(trials: Trials, found: list[Features]) -> list[Features]:
    """The best two word settings and the best two character settings, each with its own n-grams."""
    kinds: dict[bool, dict[tuple, Features]] = {True: {}, False: {}}
    for features in _ranked(trials, found):
        kind = kinds[features.analyzer == "word"]
        kind.setdefault((features.analyzer, features.ngram_range), features)
    return [features for kind in kinds.values() for features in list(kind.values())[:2]]


def search(trials: Trials, prune: bool = True) -> Setting:
    """The best union of a word and a character setting. Without `prune`, by the whole grid."""
    bases = [[Features(unit, span) for span in ranges(unit)] for unit in UNITS]
    if prune:
        narrow = [
            [f for f in unit if f.ngram_range[1] - f.ngram_range[0] < _WIDEST] for unit in bases
        ]
        found = [features for unit in _race(trials, narrow, 1, True) for features in unit]
        best = _climb(trials, _best_of_each_kind(trials, found), STAGE_1, 1)
        best = _climb(trials, best, STAGE_2, 2)
    else:
        everything = [
            features for unit in bases for base in unit for features in grid(base, STAGE_1)
        ]
        best = _best_of_each_kind(trials, _race(trials, [everything], 1, False)[0])
        best = [group[0] for group in _race(trials, [grid(f, STAGE_2) for f in best], 2, False)]
    titles = TITLE_BLOCKS if trials.data.titled and trials.method == "stacked" else ()
    unions = [(word, char, *titles) for word, char in product(best[:2], best[2:])]
    trials.run(unions, 3)
    return max(unions, key=trials.mean)
