"""The project step that scores a pipeline on a gold split."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy

from asqp import scoring
from asqp.language import lexicon
from asqp.scoring import evaluation
from asqp.training.corpus import read_reviews

_RETYPINGS: dict[str, Callable[[str], str]] = {
    "capitals": str.upper,
    "lower case": str.lower,
    "no accents": lexicon.strip_accents,
}
_THRESHOLDS = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9)


def write_metrics(path: Path, metrics: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(metrics, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def _retype(text: str, change: Callable[[str], str]) -> str:
    """`text` changed letter by letter, so that its offsets hold."""
    return "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def evaluate(model: Path, corpus: Path, output: Path) -> None:
    """Score MODEL on the .spacy file CORPUS, as it is and retyped, and write OUTPUT as JSON."""
    nlp, gold = spacy.load(model), read_reviews(corpus)
    predicted = evaluation.predict(nlp, gold)
    scores = evaluation.score(gold, predicted, evaluation.predict_given_aspects(nlp, gold))
    print(evaluation.format_scores(scores))
    retyped = {}
    for name, change in _RETYPINGS.items():
        copies = [replace(review, text=_retype(review.text, change)) for review in gold]
        retyped[name] = scoring.prf(copies, evaluation.predict(nlp, copies), "asqp")["f"]
        print(f"ASQP F1, {name}: {retyped[name]:.3f}")
    by_score = evaluation.precision_by_score(gold, predicted, _THRESHOLDS)
    write_metrics(
        output, {"reviews": len(gold), **scores, "retyped": retyped, "by_score": by_score}
    )
