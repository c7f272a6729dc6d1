"""The classifier's project steps: search, train from settings, and score."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from joblib import Parallel
from spacy.language import Language

from asqp.errors import InputError
from asqp.models.ngrams import Features
from asqp.pipeline.classifier import UNREAD, findings, label_texts
from asqp.scoring.labels import restmex_score, score_labels
from asqp.training.classifier import search as searching
from asqp.training.classifier.dataset import Dataset, read_dataset
from asqp.training.classifier.fitting import METHODS, fit_target
from asqp.training.classifier.plots import plot_search
from asqp.training.classifier.trials import SMALLEST_CLASS, Trials
from asqp.training.corpus import blank
from asqp.training.measure import write_metrics

_WITHHELD = 8  # One text in this many.

Targets = Annotated[list[str], typer.Option("--target", help="NAME or NAME=COLUMN.")]


def _findings(reader: str, texts: list[str]) -> list[str]:
    """The quads of the pipeline `reader`. Some are withheld, as when the linker is switched off."""
    docs = spacy.load(reader, exclude=["classifier"]).pipe(texts)
    return [findings([doc]) if i % _WITHHELD else UNREAD for i, doc in enumerate(docs)]


def build_pipeline(
    data: Dataset, settings: dict[str, Any], lang: str, jobs: int = -1, reader: str = "pt_asqp_ate"
) -> Language:
    """A pipeline whose classifier is fitted on `data`, with `settings` as a search writes them."""
    nlp = blank(lang)
    classifier: Any = nlp.add_pipe("asqp_classifier", "classifier")
    found: list[str] = []
    for name in data.labels:
        if name not in settings:
            raise InputError(f"There are no settings for the target {name!r}: run the search.")
        features = [Features(**block) for block in settings[name]["features"]]
        if any(block.quads for block in features):
            found = found or _findings(reader, data.texts)
        target = fit_target(data, name, features, settings[name]["method"], lang, jobs, found)
        classifier.targets[name] = replace(target, least=settings[name].get("least", 0.0))
    return nlp


def search_table(
    data: Dataset,
    output: Path,
    lang: str,
    method: str = "stacked",
    prune: bool = True,
    sample: int = 20_000,
    jobs: int = -1,
) -> None:
    """Search on at most `sample` rows, and write the trials, plots, settings and `model`."""
    if method not in METHODS:
        raise InputError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    blank(lang)  # An unknown language fails now, and not after the search.
    rows = np.sort(np.random.default_rng(0).permutation(len(data.texts))[:sample])
    searched = data.subset(rows)
    for target in data.labels:
        searched.folds(target, SMALLEST_CLASS)
    settings = {}
    for number, target in enumerate(data.labels, 1):
        folder = output / (target if target.isidentifier() else f"target{number}")
        with Parallel(jobs, return_as="generator") as parallel:
            trials = Trials(searched, target, method, lang, folder, parallel)
            best = searching.search(trials, prune)
        table = trials.table()
        table.to_csv(folder / "trials.csv", index=False)
        plot_search(table, folder)
        score = round(trials.mean(best, key="macro_f"), 4)
        settings[target] = {"method": method, "macro_f": score, "features": list(map(asdict, best))}
        print(f"{target}: macro-F1 {score} by cross-validation, the best of {len(table)} settings")
        del trials
    write_metrics(output / "settings.json", settings)
    build_pipeline(data, settings, lang, jobs).to_disk(output / "model")


def train(
    table: Path,
    settings: Path,
    output: Path,
    targets: Targets,
    lang: str = "pt",
    title_column: str = "",
    group_column: str = "",
    reader: str = "pt_asqp_ate",
) -> None:
    """Train a classifier on TABLE with the SETTINGS of a search, and save it to OUTPUT.

    The pipeline --reader finds the quads, for features that are made of them.
    """
    data = read_dataset(table, targets, None, title_column, group_column)
    output.parent.mkdir(parents=True, exist_ok=True)
    build_pipeline(data, json.loads(settings.read_bytes()), lang, reader=reader).to_disk(output)


def score_dataset(nlp: Language, data: Dataset) -> dict[str, Any]:
    found = list(label_texts(nlp, data.texts))
    scores: dict[str, Any] = {
        name: score_labels(gold, [labels.get(name) for labels in found])
        for name, gold in data.labels.items()
    }
    if {"rating", "type", "country"} <= set(scores):
        scores["restmex_2023"] = restmex_score(scores["rating"], scores["type"], scores["country"])
    return scores


def evaluate(
    model: str, table: Path, output: Path, targets: Targets, title_column: str = ""
) -> None:
    """Score MODEL's labels on TABLE, and write the scores to OUTPUT as JSON."""
    data = read_dataset(table, targets, None, title_column)
    scores = score_dataset(spacy.load(model), data)
    write_metrics(output, {"rows": len(data.texts), **scores})
    for name in data.labels:
        mae = f", MAE {scores[name]['mae']:.3f}" if "mae" in scores[name] else ""
        print(f"{name}: macro-F1 {scores[name]['macro_f']:.4f}{mae} on {len(data.texts)} rows")
    if "restmex_2023" in scores:
        print(f"Rest-Mex 2023 score: {scores['restmex_2023']:.4f}")
