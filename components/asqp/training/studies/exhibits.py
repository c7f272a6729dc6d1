"""The pictures and the workbook of the VerbaNexAI paper."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay
from spacy.training import Example

from asqp import annotations
from asqp.report.workbook import write_table
from asqp.schema import Review
from asqp.training.studies.tags import aspect_tags


def plot_confusion(tags: dict[str, Any], path: Path) -> None:
    figure = Figure((5, 4), layout="constrained")
    matrix = ConfusionMatrixDisplay(np.array(tags["confusion"]), display_labels=tags["classes"])
    matrix.plot(ax=figure.subplots(), cmap="Blues", values_format="d")
    figure.savefig(path, dpi=120)


def plot_distributions(reviews: list[Review], path: Path) -> None:
    quads = [(review.text.lower(), quad) for review in reviews for quad in review.quads]
    counts = {
        "Aspect terms": Counter(text[slice(*quad.aspect)] for text, quad in quads),
        "Opinion terms": Counter(text[slice(*quad.opinion)] for text, quad in quads),
        "Polarities": Counter(quad.polarity for _, quad in quads),
        "Categories": Counter(quad.category for _, quad in quads),
    }
    figure = Figure((11, 8), layout="constrained")
    for axes, (title, counter) in zip(figure.subplots(2, 2).flat, counts.items(), strict=True):
        top = dict(counter.most_common(15)[::-1])
        axes.bar_label(axes.barh(range(len(top)), list(top.values())))
        axes.set_yticks(range(len(top)), list(top), parse_math=False)
        axes.set_title(title)
    figure.savefig(path, dpi=100)


def write_predictions(examples: list[Example], path: Path) -> None:
    """A row for each review: its tokens, and its gold and predicted tags, terms and positions."""
    rows = []
    for example in examples:
        doc, gold = example.predicted, annotations.to_review(example.reference)
        cells: list[Any] = [[token.text for token in doc]]
        for annotated in (example.reference, doc):
            positions = sorted(annotations.to_review(annotated).aspects)
            terms = [gold.text[start:end] for start, end in positions]
            cells += [aspect_tags(doc, annotated), terms, positions]
        rows.append([gold.id, gold.text, *(json.dumps(cell, ensure_ascii=False) for cell in cells)])
    kinds = [
        f"{who}_{what}" for who in ("gold", "predicted") for what in ("tags", "terms", "positions")
    ]
    write_table(path, "predictions", ["id", "text", "tokens", *kinds], rows)
