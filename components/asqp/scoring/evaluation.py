"""Run a pipeline on gold reviews, and score it."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from asqp import annotations
from asqp.schema import ASPECTS, Review
from asqp.scoring import quads as scoring
from asqp.scoring.coverage import coverage_by_group, score_coverage


def questions(nlp: Language, gold: Sequence[Review]) -> list[Doc]:
    """Docs with their box, to be labelled in the gold's scheme if the pipeline has learnt it."""
    known = {scheme for _, pipe in nlp.pipeline for scheme in getattr(pipe, "schemes", ())}
    return [
        annotations.prepare(nlp.make_doc(r.text), r.box, r.scheme if r.scheme in known else None)
        for r in gold
    ]


def predict(nlp: Language, gold: Sequence[Review]) -> list[Review]:
    return list(map(annotations.to_review, nlp.pipe(questions(nlp, gold))))


def predict_given_aspects(nlp: Language, gold: Sequence[Review]) -> list[Review]:
    """Predictions for OTE and ACD, in which the gold aspects are part of the question."""
    docs = questions(nlp, gold)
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
    """Scores by way of matching, then by subtask, and `coverage`. `answers` are for OTE and ACD."""
    sources = {"ate": predicted, "ote": answers, "acd": answers, "asqp": predicted}
    scores: dict[str, Any] = {
        match: {task: scoring.score_task(gold, sources[task], task, match) for task in tasks}
        for match in scoring.MATCHES
    }
    return scores | ({"coverage": coverage_by_group(gold, predicted)} if "asqp" in tasks else {})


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


def coverage_by_score(
    gold: Sequence[Review], predicted: Sequence[Review], thresholds: Sequence[float]
) -> dict[str, Any]:
    """The coverage of the quads that score at least each threshold."""
    return {
        f"score ≥ {least}": score_coverage(
            gold, [Review("", r.text, [q for q in r.quads if q.score >= least]) for r in predicted]
        )
        for least in thresholds
    }
