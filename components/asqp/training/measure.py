"""The project steps that score a pipeline on held-out data."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.scorer import PRFScore

from asqp import annotations, scoring
from asqp.corpora.sources import read_source
from asqp.language import lexicon
from asqp.schema import CHUNKS, COMPLETE, NEGATIVE, Review
from asqp.scoring import evaluation
from asqp.scoring.coverage import format_coverage, score_coverage
from asqp.training.corpus import read_docs

_RETYPINGS: dict[str, Callable[[str], str]] = {
    "capitals": str.upper,
    "no accents": lexicon.strip_accents,
}
_THRESHOLDS = (0.6, 0.7, 0.8, 0.9)


def write_metrics(path: Path, metrics: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(metrics, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _retyped(nlp: Language, gold: list[Review], change: Callable[[str], str]) -> dict[str, Any]:
    """The coverage when the text is changed letter by letter, so that its offsets hold."""
    texts = ("".join(new if len(new := change(c)) == 1 else c for c in r.text) for r in gold)
    copies = [replace(review, text=text) for review, text in zip(gold, texts, strict=True)]
    return score_coverage(copies, evaluation.predict(nlp, copies))


def _chunk_f1(nlp: Language, references: list[Any]) -> float | None:
    """By exact ends, on the references that a parser gave noun chunks."""
    score, parsed = PRFScore(), [doc for doc in references if CHUNKS in doc.spans]
    for gold, doc in zip(parsed, nlp.pipe(doc.text for doc in parsed), strict=True):
        found = {(start, end) for start, end in annotations.get_chunks(doc) or ()}
        score.score_set(found, set(annotations.token_ranges(doc, gold, CHUNKS)))
    return score.fscore or None


def evaluate(model: Path, corpus: Path, output: Path, variants: bool = False) -> None:
    """Score MODEL on the .spacy file CORPUS, and write OUTPUT as JSON.

    --variants adds the coverage of retyped text, and of the quads with higher scores.
    """
    nlp = spacy.load(model)
    references = list(read_docs(spacy.blank("xx"), [corpus]))
    gold = list(map(annotations.to_review, references))
    predicted = evaluation.predict(nlp, gold)
    if complete := gold[0].scheme == COMPLETE:  # Its aspects are not given in any task.
        scores = evaluation.score(gold, predicted, predicted, ["ate", "asqp"])
    else:
        scores = evaluation.score(
            gold, predicted, evaluation.predict_given_aspects(nlp, gold), scoring.TASKS
        )
    if variants:
        scores["variants"] = {name: _retyped(nlp, gold, x) for name, x in _RETYPINGS.items()}
        scores["variants"] |= evaluation.coverage_by_score(gold, predicted, _THRESHOLDS)
        scores["chunk_f"] = _chunk_f1(nlp, references)
    print(evaluation.format_scores(scores))
    if complete:
        print(f"\n{format_coverage(scores['coverage'] | scores.get('variants', {}))}")
    write_metrics(output, {"reviews": len(gold), **scores})


def low_ratings(model: Path, minas: Path, output: Path) -> None:
    """Write the share of 1- and 2-star reviews in MINAS in which MODEL finds a complaint.

    They are of the dev and test places, which nothing is trained on.
    """
    rows = read_source(minas).drop_duplicates("text").query("split != 'train' and rating <= 2")
    quads = map(annotations.quad_records, spacy.load(model).pipe(rows["text"]))
    rows = rows.assign(complains=[any(q.polarity == NEGATIVE for q in own) for own in quads])
    shares = rows.groupby("type")["complains"].agg(share="mean", reviews="size")
    print(shares.round(3).to_string())
    write_metrics(output, shares.to_dict("index"))
