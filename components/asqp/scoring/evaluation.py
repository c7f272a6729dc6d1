"""Run a pipeline on gold reviews, score it, and sort its errors by kind."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from asqp import annotations
from asqp.schema import ASPECTS, Offsets, QuadRecord, Review
from asqp.scoring import quads as scoring

ERROR_KINDS = ("missed", "spurious", "boundary", "wrong pair", "category", "polarity")


def predict(nlp: Language, gold: Sequence[Review]) -> list[Review]:
    return [annotations.to_review(doc) for doc in nlp.pipe(review.text for review in gold)]


def predict_given_aspects(nlp: Language, gold: Sequence[Review]) -> list[Review]:
    """Predictions for OTE and ACD, in which the gold aspects are part of the question."""
    docs = [nlp.make_doc(review.text) for review in gold]
    for doc, review in zip(docs, gold, strict=True):
        doc.spans[ASPECTS] = [annotations.covering_span(doc, where) for where in review.aspects]
    answers = []
    for doc, review in zip(nlp.pipe(docs), gold, strict=True):
        # An answer is filed under the offsets in the question, even if those cut a word.
        asked = list(zip(review.aspects, doc.spans[ASPECTS], strict=True))
        quads = [
            quad._replace(aspect=where)
            for where, span in asked
            for quad in annotations.quad_records(doc)
            if quad.aspect == annotations.offsets(span)
        ]
        answers.append(Review(review.id, review.text, quads, {w: s.label_ for w, s in asked}))
    return answers


def score(
    gold: Sequence[Review],
    predicted: Sequence[Review],
    answers: Sequence[Review],
    tasks: Sequence[str] = scoring.TASKS,
) -> dict[str, Any]:
    """Scores by way of matching, then by subtask. `answers` are for OTE and ACD."""
    sources = {"ate": predicted, "ote": answers, "acd": answers, "asqp": predicted}
    return {
        match: {task: scoring.score_task(gold, sources[task], task, match) for task in tasks}
        for match in scoring.MATCHES
    }


def format_scores(scores: dict[str, Any]) -> str:
    """A Markdown table of what `score` returns."""
    lines = [
        "| task | precision | recall | F1 | 95% interval | F1 by strings |",
        "|---|---|---|---|---|---|",
    ]
    for task, exact in scores["offsets"].items():
        low, high = exact["f_interval"]
        cells = [f"{exact[key]:.3f}" for key in "prf"]
        cells += [f"{low:.3f}-{high:.3f}", f"{scores['strings'][task]['f']:.3f}"]
        lines.append(f"| {task.upper()} | {' | '.join(cells)} |")
    return "\n".join(lines)


def precision_by_score(
    gold: Sequence[Review], predicted: Sequence[Review], thresholds: Sequence[float]
) -> list[dict[str, float]]:
    """The precision and recall of the quads that score at least each threshold."""
    rows = []
    for threshold in thresholds:
        kept = [Review("", r.text, [q for q in r.quads if q.score >= threshold]) for r in predicted]
        quads = sum(len(review.quads) for review in kept)
        rows.append({"threshold": threshold, "quads": quads, **scoring.prf(gold, kept, "asqp")})
    return rows


class Error(NamedTuple):
    """A gold quad, a predicted quad, or one of each that nearly agree."""

    review: Review
    kind: str
    gold: QuadRecord | None
    predicted: QuadRecord | None


def _overlap(a: Offsets, b: Offsets) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def _kind(gold: QuadRecord, guess: QuadRecord) -> str | None:
    if gold[:2] == guess[:2]:
        if gold.category != guess.category:
            return "category"
        return "polarity" if gold.polarity != guess.polarity else "right"
    touching = _overlap(gold.aspect, guess.aspect) + _overlap(gold.opinion, guess.opinion)
    return (None, "wrong pair", "boundary")[touching]


def errors(gold: Sequence[Review], predicted: Sequence[Review]) -> Iterator[Error]:
    """Each wrong or missing quad once, matched with its nearest counterpart if it has one."""
    for truth, guess in zip(gold, predicted, strict=True):
        missed, spurious = list(truth.quads), list(guess.quads)
        for kind in ("right", "category", "polarity", "boundary", "wrong pair"):
            for quad in list(missed):
                match = next((other for other in spurious if _kind(quad, other) == kind), None)
                if match is not None:
                    missed.remove(quad)
                    spurious.remove(match)
                    if kind != "right":
                        yield Error(truth, kind, quad, match)
        yield from (Error(truth, "missed", quad, None) for quad in missed)
        yield from (Error(truth, "spurious", None, quad) for quad in spurious)
