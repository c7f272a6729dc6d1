"""Time the classifier's search and prediction beside plain scikit-learn, in one run."""

import json
import random
import tempfile
import time
from pathlib import Path

import numpy as np
import spacy
from joblib import Parallel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from asqp.models.ngrams import UNITS, Features
from asqp.training.classifier.dataset import read_dataset
from asqp.training.classifier.fitting import vectorizer
from asqp.training.classifier.search import STAGE_1, grid, ranges
from asqp.training.classifier.trials import Trials
from asqp.training.commands import run


def search(
    table: Path, target: str, lang: str = "es", rows: int = 2000, settings: int = 48
) -> None:
    """Score a random sample of the first stage's --settings both ways, on --rows of TABLE."""
    data = read_dataset(table, [f"label={target}"])
    data = data.subset(np.random.default_rng(0).permutation(len(data.texts))[:rows])
    whole = [f for unit in UNITS for n in ranges(unit) for f in grid(Features(unit, n), STAGE_1)]
    sample = random.Random(0).sample(whole, settings)

    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, Parallel(-1, return_as="generator") as parallel:
        trials = Trials(data, "label", "svm", lang, Path(folder), parallel)
        trials.run([(features,) for features in sample], 1)
    ours, start = time.perf_counter() - start, time.perf_counter()
    steps = {"features": [vectorizer(features, lang) for features in sample]}
    model = Pipeline([("features", "passthrough"), ("svm", LinearSVC(random_state=0))])
    plain = GridSearchCV(model, steps, scoring="f1_macro", cv=trials.folds, n_jobs=-1, refit=False)
    scores = plain.fit(data.texts, data.labels["label"]).cv_results_["mean_test_score"]
    theirs = time.perf_counter() - start
    gap = max(abs(trials.mean((f,)) - score) for f, score in zip(sample, scores, strict=True))
    print(
        f"asqp search {ours:.1f} s, GridSearchCV {theirs:.1f} s: {theirs / ours:.1f} times as fast"
    )
    print(f"Largest difference in macro-F1: {gap:.2g}")


def predict(model: str, settings: Path, ratings: Path) -> None:
    """Time MODEL's classifier on RATINGS/test.csv, beside a pipeline with the same SETTINGS."""
    nlp, chosen = spacy.load(model, enable=["classifier"]), json.loads(settings.read_bytes())
    train, test = (
        read_dataset(ratings / f"{name}.csv", list(chosen)) for name in ("train", "test")
    )
    pipelines = []
    for name, target in chosen.items():
        ngrams = [Features(**block) for block in target["features"] if not block.get("quads")]
        blocks = [vectorizer(features, str(nlp.lang)) for features in ngrams]
        union = FeatureUnion([(str(i), block) for i, block in enumerate(blocks)])
        pipelines.append(
            make_pipeline(union, LinearSVC()).fit(train.texts[::4], train.labels[name][::4])
        )
    start = time.perf_counter()
    count = sum(1 for _ in nlp.pipe(test.texts))
    ours, start = count / (time.perf_counter() - start), time.perf_counter()
    for pipeline in pipelines:
        pipeline.predict(test.texts)
    theirs = count / (time.perf_counter() - start)
    print(f"nlp.pipe {ours:.0f} reviews/s, scikit-learn {theirs:.0f}: {ours / theirs:.1f} times")


if __name__ == "__main__":
    run(search, predict)
