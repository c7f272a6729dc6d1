"""`asqp evaluate`: a model or a file of predictions against a gold file."""

import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from asqp.analysis.analyzer import load_model
from asqp.corpora.published import relabel, unify_labels
from asqp.errors import InputError
from asqp.jobs.output import check_output, replacing
from asqp.report.terminal import printable
from asqp.schema import NO_CATEGORY, QuadRecord, Review
from asqp.scoring import evaluation
from asqp.scoring.coverage import format_coverage
from asqp.scoring.errors import ERROR_KINDS, errors
from asqp.tables.task_files import read_annotated

_POLARITY = re.compile(r"(pos|neg|neu)(itiv[eoa]?|ativ[eoa]?|tr(al|[oa]))?", re.IGNORECASE)


def _polarity(label: str) -> str:
    """POS for "positive" or "Positivo", and likewise NEG and NEU."""
    match = _POLARITY.fullmatch(label.strip())
    return match[1].upper() if match else label


def _comparable(gold: list[Review], *predictions: list[Review]) -> list[list[Review]]:
    """With labels spelt alike, and without the topics or categories that the gold has none of."""
    quads = [quad for review in gold for quad in review.quads]
    topics = any(quad.topic for quad in quads)
    categories = any(x != NO_CATEGORY for review in gold for x in review.aspects.values())

    def plain(review: Review) -> Review:
        if not topics:
            review = replace(review, quads=[quad._replace(topic=None) for quad in review.quads])
        if not categories:
            review = relabel(review, lambda _: NO_CATEGORY, ["category"])
        return relabel(review, _polarity, ["polarity"])

    return unify_labels(*(list(map(plain, reviews)) for reviews in (gold, *predictions)))


def _aligned(gold: list[Review], path: Path) -> list[Review]:
    """The predictions for each gold review, found by id or else by text."""
    found, _ = read_annotated(path)
    by_id, by_text = {(r.id, r.text): r for r in found}, {r.text: r for r in found}
    for review in gold:
        if review.text not in by_text:
            raise InputError(f"{path} has no review with the text of {review.id}.")
    return [by_id.get((review.id, review.text)) or by_text[review.text] for review in gold]


def _described(review: Review, quad: QuadRecord | None) -> dict[str, Any] | None:
    if quad is None:
        return None
    spans = {"aspect": quad.aspect, "opinion": quad.opinion}
    texts = {k: {"text": review.text[a:b], "start": a, "end": b} for k, (a, b) in spans.items()}
    return quad._asdict() | texts


def _in_words(review: Review, quad: QuadRecord | None) -> str:
    if quad is None:
        return "nothing"
    aspect, opinion = (review.text[start:end] or "-" for start, end in (quad.aspect, quad.opinion))
    return f"({aspect}, {opinion}, {quad.topic or quad.category}, {quad.polarity})"


def grade(gold_path: Path, model: str, predictions: Path | None, output: Path | None) -> None:
    """Print the scores and a few errors of each kind. `output` gets all of both, as JSON."""
    if output:
        check_output(output, filter(None, (gold_path, predictions)), ["json"])
    gold, tasks = read_annotated(gold_path)
    if not gold:
        raise InputError(f"{gold_path} has no reviews.")
    if predictions:
        found = answers = _aligned(gold, predictions)
    else:
        nlp = load_model(model)
        answers = evaluation.predict_given_aspects(nlp, gold)
        found = evaluation.predict(nlp, gold) if "asqp" in tasks else answers
    gold, found, answers = _comparable(gold, found, answers)
    scores = evaluation.score(gold, found, answers, tasks)
    print(evaluation.format_scores(scores))
    if "coverage" in scores:
        print(f"\n{format_coverage(scores['coverage'])}")
    if gold_path.suffix.lower() != ".json":
        print("This layout gives opinions no offsets: for OTE and ASQP, go by strings.")

    wrong = list(errors(gold, found)) if "asqp" in tasks else []
    counts = Counter(error.kind for error in wrong)
    for kind in filter(counts.get, ERROR_KINDS):
        print(f"\n{kind}: {counts[kind]}")
        for review, _, *quads in [error for error in wrong if error.kind == kind][:3]:
            expected, given = (_in_words(review, quad) for quad in quads)
            print(printable(f"  {review.id}: gold {expected}, predicted {given}"))
    if output:
        listed = [
            {"id": r.id, "kind": kind, "gold": _described(r, a), "predicted": _described(r, b)}
            for r, kind, a, b in wrong
        ]
        document = json.dumps({**scores, "errors": listed}, indent=2, ensure_ascii=False)
        with replacing(output) as draft:
            draft.write_text(document + "\n", encoding="utf-8")
