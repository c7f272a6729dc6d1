"""How much of what guests say is found, whatever the exact ends of its spans."""

from collections.abc import Sequence
from typing import Any

from asqp.schema import NEGATIVE, NEUTRAL, POSITIVE, Offsets, QuadRecord, Review

KINDS = {"complaints": NEGATIVE, "praise": POSITIVE}


def overlap(a: Offsets, b: Offsets) -> bool:
    return max(a[0], b[0]) < min(a[1], b[1])


def _matches(gold: list[QuadRecord], found: list[QuadRecord]) -> int:
    """How many pair off one to one by touching a span of the other, the closest first."""
    touching = [
        (-sum(overlap(a, b) for a in truth[:2] for b in guess[:2]), i, j)
        for i, truth in enumerate(gold)
        for j, guess in enumerate(found)
    ]
    left, right = set(), set()
    for closeness, i, j in sorted(touching):
        if closeness and i not in left and j not in right:
            left.add(i)
            right.add(j)
    return len(left)


def topics(review: Review) -> set[tuple[str, str]]:
    return {(q.topic, q.polarity) for q in review.quads if q.topic and q.polarity != NEUTRAL}


def topic_f1(pairs: Sequence[tuple[set, set]]) -> float | None:
    """Over each text's gold and predicted set. None if the gold has no topics."""
    if not any(gold for gold, _ in pairs):
        return None
    return 2 * sum(len(g & p) for g, p in pairs) / sum(len(g) + len(p) for g, p in pairs)


def score_coverage(gold: Sequence[Review], predicted: Sequence[Review]) -> dict[str, Any]:
    """The share of gold complaints and praise `found`, of predicted ones `right`, and topic F1."""
    pairs = list(zip(gold, predicted, strict=True))
    scores: dict[str, Any] = {"texts": len(pairs)}
    for name, polarity in KINDS.items():
        own = [[[q for q in r.quads if q.polarity == polarity] for r in pair] for pair in pairs]
        matched = sum(_matches(*pair) for pair in own)
        truths, guesses = (sum(len(pair[i]) for pair in own) for i in (0, 1))
        scores[name] = {
            "found": matched / max(truths, 1),
            "right": matched / max(guesses, 1),
            "f": 2 * matched / max(truths + guesses, 1),
            "gold": truths,
        }
    return scores | {"topic_f": topic_f1([(topics(g), topics(p)) for g, p in pairs])}


def coverage_by_group(gold: Sequence[Review], predicted: Sequence[Review]) -> dict[str, Any]:
    """Scores for `all` the texts, and then for each of the gold's groups."""
    scores = {"all": score_coverage(gold, predicted)}
    ordered = sorted({item for review in gold for item in enumerate(review.groups)})
    for _, group in ordered:
        own = [i for i, review in enumerate(gold) if group in review.groups]
        scores[group] = score_coverage([gold[i] for i in own], [predicted[i] for i in own])
    return scores


def format_coverage(scores: dict[str, Any]) -> str:
    """A Markdown table of what `coverage_by_group` returns."""
    lines = [
        "| texts | number | complaints found | right | praise found | right | topic F1 |",
        "|---|---|---|---|---|---|---|",
    ]
    for group, row in scores.items():
        values = [*(row[kind][key] for kind in KINDS for key in ("found", "right")), row["topic_f"]]
        cells = ["" if value is None else f"{value:.3f}" for value in values]
        lines.append(f"| {group} | {row['texts']:,} | {' | '.join(cells)} |")
    return "\n".join(lines)
