"""Score settings by cross-validation, in parallel, keeping each result on disk as it comes."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import sparse
from tqdm import tqdm

from asqp.errors import InputError
from asqp.models.ngrams import Features
from asqp.scoring.labels import score_labels
from asqp.tables.logs import mend_log
from asqp.training.classifier.counts import Counts
from asqp.training.classifier.dataset import FOLDS, Dataset, Fold
from asqp.training.classifier.fitting import fit_head, fit_model, fit_svms, two_sided

LONGEST = {"word": 5, "char": 9, "char_wb": 9}
#: Rows, so that a class is in every fold of every fold's training rows.
SMALLEST_CLASS = 6

#: The blocks whose features are put side by side: one, but for the unions of the last stage.
Setting = tuple[Features, ...]


def _score(
    setting: Setting,
    counts: list[Counts],
    fold: int,
    rows: Fold,
    labels: np.ndarray,
    inner: list[Fold] | None,
) -> dict[str, Any]:
    """One fold's scores: of the plain SVM or, given `inner` folds, of the stacked model.

    `merit` ranks the settings. For the stacked model it is the log-likelihood, which differs far
    less by chance than an F1 over a few dozen one-star reviews does.
    """
    train, held_out = rows
    try:
        blocks = [c.tfidf(features, fold) for features, c in zip(setting, counts, strict=True)]
    except InputError:  # No n-gram is long or frequent enough.
        return {"macro_f": 0.0, "mae": None, "merit": -100.0}
    X = sparse.csr_matrix(sparse.hstack(blocks))
    classes, y = np.unique(labels, return_inverse=True)
    ordered, merit = labels.dtype.kind == "i", None
    if inner is None:
        coefficients, intercepts = fit_svms(X[train], y[train], "svm", ordered)
        predicted = (two_sided(X[held_out] @ coefficients + intercepts)).argmax(axis=1)
    else:
        if len(setting) > 1:
            coefficients, head = fit_model(X[train], y[train], inner, "stacked", ordered, 1)
        else:  # A fifth of the work: fit the SVMs on one inner fold, and the head on its rest.
            most, rest = (train[part] for part in inner[0])
            coefficients, intercepts = fit_svms(X[most], y[most], "stacked", ordered)
            head = fit_head(X[rest] @ coefficients + intercepts, y[rest], intercepts, "stacked")
        predicted, probabilities = head(X[held_out] @ coefficients)
        merit = float(np.log(probabilities[np.arange(len(held_out)), y[held_out]] + 1e-9).mean())
    scores = score_labels(labels[held_out].tolist(), classes[predicted].tolist())
    f1 = scores["macro_f"]
    return {"macro_f": f1, "mae": scores.get("mae"), "merit": f1 if merit is None else merit}


class Trials:
    """The search's record for one target. A rerun on the same data takes up where it stopped."""

    def __init__(
        self, data: Dataset, target: str, method: str, lang: str, folder: Path, parallel: Parallel
    ) -> None:
        self.data, self.target, self.method, self.lang = data, target, method, lang
        self.parallel, self.folds = parallel, data.folds(target, SMALLEST_CLASS)
        self.labels = np.array(data.labels[target])
        self.inner = [
            data.subset(train).folds(target) if method == "stacked" else None
            for train, _ in self.folds
        ]
        self.counts: dict[tuple, Counts] = {}
        self.stages: dict[Setting, int] = {}
        self.results: dict[tuple[Setting, int], dict[str, Any]] = {}

        identity = json.dumps([data.texts, data.labels[target], data.groups, method, lang])
        self.log = folder / f"trials-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.jsonl"
        folder.mkdir(parents=True, exist_ok=True)
        mend_log(self.log)
        for record in map(json.loads, self.log.read_bytes().splitlines()):
            setting = tuple(Features(**block) for block in record["setting"])
            self.results[setting, record["fold"]] = record["scores"]

    def _counted(self, features: Features) -> Counts:
        if features.reading not in self.counts:
            training, longest = [train for train, _ in self.folds], LONGEST[features.analyzer]
            counts = Counts(self.data.texts, features, self.lang, longest, training)
            self.counts[features.reading] = counts
        return self.counts[features.reading]

    def run(
        self, settings: Sequence[Setting], stage: int, folds: Iterable[int] = range(FOLDS)
    ) -> None:
        for setting in settings:
            self.stages.setdefault(setting, stage)
        jobs = [(s, fold) for fold in folds for s in settings if (s, fold) not in self.results]
        jobs = list(dict.fromkeys(jobs))
        counts = {setting: [self._counted(block) for block in setting] for setting, _ in jobs}

        def task(setting: Setting, fold: int) -> Any:
            rows, inner = self.folds[fold], self.inner[fold]
            return delayed(_score)(setting, counts[setting], fold, rows, self.labels, inner)

        if not jobs:
            return
        results = self.parallel(task(*job) for job in jobs)
        progress = tqdm(results, f"{self.target}, stage {stage}", len(jobs), unit=" fits")
        with self.log.open("a", encoding="utf-8", buffering=1) as log:
            for scores, (setting, fold) in zip(progress, jobs, strict=True):
                self.results[setting, fold] = scores
                record = {"setting": list(map(asdict, setting)), "fold": fold, "scores": scores}
                log.write(json.dumps(record) + "\n")

    def mean(
        self, setting: Setting, folds: Iterable[int] = range(FOLDS), key: str = "merit"
    ) -> float:
        return float(np.mean([self.results[setting, fold][key] for fold in folds]))

    def table(self) -> pd.DataFrame:
        """A row for each setting tried. One that was pruned has fewer than four folds."""
        rows = []
        for setting, stage in self.stages.items():
            scores = pd.DataFrame(
                filter(None, (self.results.get((setting, f)) for f in range(FOLDS)))
            )
            blocks = [{**asdict(b), "ngram_range": "{}-{}".format(*b.ngram_range)} for b in setting]
            described = {key: " + ".join(str(block[key]) for block in blocks) for key in blocks[0]}
            means = scores.astype(float).mean().to_dict()
            rows.append({"stage": stage, **described, "folds": len(scores), **means})
        return pd.DataFrame(rows)
