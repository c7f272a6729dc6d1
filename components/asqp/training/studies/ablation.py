"""Measure what each part of a pipeline is worth, by cross-validation with and without it."""

import json
import tomllib
from pathlib import Path
from statistics import mean
from typing import Any

import spacy

from asqp import scoring
from asqp.corpora.splits import bucket
from asqp.schema import Review
from asqp.scoring import evaluation
from asqp.training.corpus import read_reviews
from asqp.training.measure import write_metrics
from asqp.training.studies.folds import train_folds

_TASKS = ("ate", "asqp")


def _format(name: str, scores: dict[str, Any]) -> str:
    folds = [
        "{f:.3f} ({0:+.3f} to {1:+.3f})".format(*scores[task]["change"], **scores[task])
        for task in _TASKS
    ]
    test = [f"{scores[task]['test']:.3f}" for task in _TASKS if "test" in scores[task]]
    return f"| {' | '.join([name, *folds, *test])} |"


def ablate(
    variants: Path, corpus: Path, output: Path, folds: int = 3, lang: str = "pt", test: bool = False
) -> None:
    """Cross-validate the TOML file's VARIANTS on CORPUS' train and dev splits, into OUTPUT.

    Each row has aspect and quad F1 over all folds, with the 95% interval of the change from the
    first variant. --test adds the folds' mean on the test split: use it once the choices are made.
    """
    reviews = read_reviews(corpus / "train.spacy", corpus / "dev.spacy")
    held_out = read_reviews(corpus / "test.spacy") if test else []
    table = tomllib.loads(variants.read_text(encoding="utf-8"))
    first = next(iter(table.values()))
    results: dict[str, Any] = {}
    baseline: list[Review] = []
    for name, variant in table.items():
        config = Path(variant.get("config", first["config"]))
        inherited = {} if "config" in variant else first.get("train", {})
        settings = inherited | variant.get("train", {})
        overrides = [f"--{key}={json.dumps(value)}" for key, value in settings.items()]
        # Variants that differ only in how they are loaded share their models.
        more = variant.get("more", [])
        models = output / f"{bucket(repr([str(config), overrides, more]), 16**8):08x}"
        gold, found, on_test = [], [], []
        for folder, validation in train_folds(
            config, reviews, models, overrides, folds, lang, more
        ):
            nlp = spacy.load(folder / "model-last", **variant.get("load", {}))
            gold += validation
            found += evaluation.predict(nlp, validation)
            on_test.append(evaluation.predict(nlp, held_out))
        baseline = baseline or found
        results[name] = {task: scoring.prf(gold, found, task) for task in _TASKS}
        for task, scores in results[name].items():
            scores["change"] = scoring.difference_interval(gold, found, baseline, task)
            if test:
                scores["test"] = mean(scoring.prf(held_out, p, task)["f"] for p in on_test)
        write_metrics(output / "scores.json", results)
        print(_format(name, results[name]), flush=True)
