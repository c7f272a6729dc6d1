"""Metrics for whole-review labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from asqp.schema import Label


def score_labels(gold: Sequence[Label], predicted: Sequence[Label | None]) -> dict[str, Any]:
    """Macro-F1, scores by class, the confusion matrix (a row for each gold class) and, for numbers,
    MAE. `rare_weighted_f` weighs a class by 1 minus its share of the rows. None is a miss.
    """
    classes = sorted({*gold, *(label for label in predicted if label is not None)})
    number: dict[Label | None, int] = {label: i for i, label in enumerate([*classes, None])}
    matrix = np.zeros((len(classes), len(number)), int)
    np.add.at(matrix, ([number[x] for x in gold], [number[x] for x in predicted]), 1)
    rows, confusion = matrix.sum(axis=1), matrix[:, :-1]
    f1 = 2 * confusion.diagonal() / (rows + confusion.sum(axis=0))
    weights = 1 - rows / len(gold) if len(classes) > 1 else None
    scores = {
        "macro_f": float(f1.mean()),
        "rare_weighted_f": float(np.average(f1, weights=weights)),
        "accuracy": float(confusion.trace() / len(gold)),
        "classes": classes,
        "p_per_class": (confusion.diagonal() / np.maximum(confusion.sum(axis=0), 1)).tolist(),
        "r_per_class": (confusion.diagonal() / np.maximum(rows, 1)).tolist(),
        "f_per_class": f1.tolist(),
        "confusion": confusion.tolist(),
    }
    if all(isinstance(label, int) for label in classes) and confusion.any():
        distances = np.abs(np.subtract.outer(classes, classes))
        scores["mae"] = float((distances * confusion).sum() / confusion.sum())
    return scores


def restmex_score(polarity: dict[str, Any], kind: dict[str, Any], country: dict[str, Any]) -> float:
    """Rest-Mex 2023's score, from `score_labels` of its three targets."""
    return float(2 * polarity["rare_weighted_f"] + kind["macro_f"] + country["macro_f"]) / 4
