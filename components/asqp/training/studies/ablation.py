"""Measure what each part of a pipeline is worth, by cross-validation with and without it."""

import json
import tomllib
from concurrent.futures import ThreadPoolExecutor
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
from asqp.training.studies.folds import plan_folds

_TASKS = ("ate", "asqp")


def _format(name: str, scores: dict[str, Any]) -> str:
    folds = [
        "{f:.3f} ({0:+.3f} to {1:+.3f})".format(*scores[task]["change"], **scores[task])
        for task in _TASKS
    ]
    test = [f"{scores[task]['test']:.3f}" for task in _TASKS if "test" in scores[task]]
    return f"| {' | '.join([name, *folds, *test])} |"


def ablate(
    variants: Path,
    corpus: Path,
    output: Path,
    folds: int = 3,
    lang: str = "pt",
    test: bool = False,
    jobs: int = 1,
    gpu: int = -1,
) -> None:
    """Cross-validate the TOML file's VARIANTS on CORPUS' train and dev splits, into OUTPUT.

    Each row has aspect and quad F1 over all folds, with the 95% interval of the change from the
    first variant. --test adds the folds' mean on the test split: use it once the choices are made.
    --jobs folds train at a time.
    """
    reviews = read_reviews(corpus / "train.spacy", corpus / "dev.spacy")
    held_out = read_reviews(corpus / "test.spacy") if test else []
    table = tomllib.loads(variants.read_text(encoding="utf-8"))
    first = next(iter(table.values()))
    plans = {}
    for name, variant in table.items():
        inherited = {} if "config" in variant else first
        config, more = (inherited | variant)["config"], (inherited | variant).get("more", [])
        settings = inherited.get("train", {}) | variant.get("train", {})
        overrides = [f"--{key}={json.dumps(value)}" for key, value in settings.items()]
        # Variants that differ only in how they are loaded share their models.
        models = output / f"{bucket(repr([config, overrides, more]), 16**8):08x}"
        overrides.append(f"--gpu-id={gpu}")
        plans[name] = list(plan_folds(Path(config), reviews, models, overrides, folds, lang, more))
    distinct = {fold.folder: fold for plan in plans.values() for fold in plan}
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda fold: fold.train(), distinct.values()))

    if gpu >= 0:
        spacy.require_gpu(gpu)
    results: dict[str, Any] = {}
    baseline: list[Review] = []
    for name, plan in plans.items():
        gold, found, on_test = [], [], []
        for folder, validation, _ in plan:
            nlp = spacy.load(folder / "model-last", **table[name].get("load", {}))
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
