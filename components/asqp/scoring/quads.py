"""Precision, recall and F1 for the four subtasks, over all gold items."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from asqp.annotations import to_review
from asqp.schema import COMPLETE, Offsets, Review, is_present
from asqp.scoring.coverage import KINDS, score_coverage

TASKS = ("ate", "ote", "acd", "asqp")
MATCHES = ("offsets", "strings")

Item = tuple[Hashable, ...]


def items(review: Review, task: str, match: str = "offsets") -> set[Item]:
    """What a task counts in a review. Each item starts with its aspect."""

    def key(where: Offsets) -> Hashable:
        return where if match == "offsets" else review.text[where[0] : where[1]].lower()

    if task == "ate":
        return {(key(where),) for where in review.aspects}
    explicit = [quad for quad in review.quads if is_present(quad.aspect)]
    if task == "acd":
        labelled = [*review.aspects.items(), *((q.aspect, q.category) for q in explicit)]
        return {(key(where), category) for where, category in labelled}
    if task == "ote":
        return {(key(q.aspect), key(q.opinion)) for q in explicit if is_present(q.opinion)}
    return {(key(q.aspect), key(q.opinion), q.category, q.polarity, q.topic) for q in review.quads}


def item_pairs(
    gold: Sequence[Review], predicted: Sequence[Review], task: str, match: str = "offsets"
) -> list[tuple[set[Item], set[Item]]]:
    """Each review's gold and predicted items. OTE and ACD ask only about the gold aspects."""
    pairs = []
    for truth, guess in zip(gold, predicted, strict=True):
        found = items(guess, task, match)
        if task in ("ote", "acd"):
            asked = items(truth, "ate", match)
            found = {item for item in found if item[:1] in asked}
        pairs.append((items(truth, task, match), found))
    return pairs


def _counts(pairs: Iterable[tuple[set[Item], set[Item]]]) -> np.ndarray:
    """A row of (right, gold, predicted) for each review."""
    return np.array([(len(g & p), len(g), len(p)) for g, p in pairs], int).reshape(-1, 3)


def _prf(counts: np.ndarray) -> dict[str, Any]:
    right, gold, found = counts.sum(axis=0).tolist()
    f1 = 2 * right / max(gold + found, 1)
    return {"p": right / max(found, 1), "r": right / max(gold, 1), "f": f1, "gold": gold}


def _resampled(counts: np.ndarray, samples: int = 2000) -> np.ndarray:
    """F1 on bootstrap samples of the reviews: the same samples for any counts of one length."""
    rng = np.random.default_rng(0)
    totals = np.array([rng.choice(counts, len(counts)).sum(axis=0) for _ in range(samples)])
    return 2 * totals[:, 0] / np.maximum(totals[:, 1] + totals[:, 2], 1)


def _interval(samples: np.ndarray) -> list[float]:
    return [float(bound) for bound in np.percentile(samples, [2.5, 97.5])]


def difference_interval(
    gold: Sequence[Review], predicted: Sequence[Review], baseline: Sequence[Review], task: str
) -> list[float]:
    """The 95% interval of the F1 of `predicted` less that of `baseline`, on the same reviews."""
    ours, theirs = (_resampled(_counts(item_pairs(gold, p, task))) for p in (predicted, baseline))
    return _interval(ours - theirs)


def _per_label(pairs: list[tuple[set[Item], set[Item]]], position: int) -> dict[str, Any]:
    def only(found: set[Item], label: Hashable) -> set[Item]:
        return {item for item in found if item[position] == label}

    labels = sorted(
        {str(item[position]) for gold, found in pairs for item in gold | found} - {"None"}
    )
    return {x: _prf(_counts((only(g, x), only(p, x)) for g, p in pairs)) for x in labels}


def prf(gold: Sequence[Review], predicted: Sequence[Review], task: str) -> dict[str, Any]:
    """`p`, `r`, `f` and the number of `gold` items, by exact offsets."""
    return _prf(_counts(item_pairs(gold, predicted, task)))


def score_task(
    gold: Sequence[Review], predicted: Sequence[Review], task: str, match: str = "offsets"
) -> dict[str, Any]:
    """`p`, `r`, `f`, the number of `gold` items, `f_interval`, and scores for each label."""
    pairs = item_pairs(gold, predicted, task, match)
    counts = _counts(pairs)
    scores = {**_prf(counts), "f_interval": _interval(_resampled(counts))}
    if task == "acd":
        scores["per_category"] = _per_label(pairs, 1)
    if task == "asqp":
        scores["per_category"] = _per_label(pairs, 2)
        scores["per_polarity"] = _per_label(pairs, 3)
        scores["per_topic"] = _per_label(pairs, 4)
    return scores


def headline(gold: Sequence[Review], predicted: Sequence[Review]) -> dict[str, float]:
    """Exact scores, on the shared task's reviews if there are any, and coverage on the others."""
    pairs = list(zip(gold, predicted, strict=True))
    complete = [pair for pair in pairs if pair[0].scheme == COMPLETE]
    exact = [pair for pair in pairs if pair[0].scheme != COMPLETE] or complete
    scores: dict[str, float] = {}
    for task in ("ate", "asqp"):
        found = prf([truth for truth, _ in exact], [guess for _, guess in exact], task)
        scores |= {f"{task}_{key}": found[key] for key in "prf"}
    if complete:
        covered = score_coverage(*zip(*complete, strict=True))
        scores |= {f"{kind}_f": covered[kind]["f"] for kind in KINDS}
        scores |= {} if covered["topic_f"] is None else {"topic_f": covered["topic_f"]}
    return scores


def _score_examples(aspects: bool, examples: Iterable[Example], **_: Any) -> dict[str, float]:
    examples = list(examples)
    scores = headline(
        [to_review(x.reference) for x in examples], [to_review(x.predicted) for x in examples]
    )
    return {key: value for key, value in scores.items() if key.startswith("ate") == aspects}


@registry.scorers("asqp.aspect_scorer.v1")
def make_aspect_scorer() -> Callable:
    return partial(_score_examples, True)


@registry.scorers("asqp.quad_scorer.v1")
def make_quad_scorer() -> Callable:
    return partial(_score_examples, False)
