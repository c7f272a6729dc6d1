"""Fit the SVMs of one target, and store them as a `Target`."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from asqp.models.linear import Block, Decision, Target
from asqp.models.ngrams import Features, stop_words, term_keys
from asqp.training.classifier.dataset import Dataset, Fold

#: "stacked" is this project's model, and "svm" the plain SVM of the BUAA paper.
METHODS = ("stacked", "svm")
_STACKED_C = 0.2
_PRIOR_POWERS = (0.0, 0.3, 0.6)


def vectorizer(features: Features, lang: str) -> TfidfVectorizer:
    """scikit-learn's own vectorizer for a block, less what it reads and its `weight`."""
    settings = {k: v for k, v in asdict(features).items() if k not in ("title", "weight", "quads")}
    stop = sorted(stop_words(lang)) if features.stop_words and features.analyzer == "word" else None
    return TfidfVectorizer(**{**settings, "stop_words": stop})


def fit_svms(
    X: sparse.csr_matrix, y: np.ndarray, method: str, ordered: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients (a column for each SVM) and intercepts, for classes numbered from 0."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        if method == "svm":
            model = LinearSVC(random_state=0).fit(X, y)
            return model.coef_.T, model.intercept_
        classes = np.unique(y)
        # For a rating, each SVM asks "more than k stars?", so rare classes learn from their kin.
        if ordered or len(classes) == 2:
            questions = [y > k for k in classes[:-1]]
        else:
            questions = [y == k for k in classes]
        present = sparse.csr_matrix((np.ones(X.nnz), X.indices, X.indptr), X.shape).T
        columns, intercepts = [], []
        for answer in questions:
            # Stretch each n-gram by how lopsided it is between the two answers, as NB-SVM does.
            yes, no = 1 + present @ answer.astype(float), 1 + present @ (~answer).astype(float)
            scale = np.sqrt(np.abs(np.log(yes / yes.sum() / (no / no.sum()))))
            scaled = sparse.csr_matrix((X.data * scale[X.indices], X.indices, X.indptr), X.shape)
            model = LinearSVC(C=_STACKED_C, dual=True, tol=0.1, random_state=0).fit(scaled, answer)
            columns.append(model.coef_[0] * scale)
            intercepts.append(model.intercept_[0])
        return np.column_stack(columns), np.array(intercepts)


def two_sided(scores: np.ndarray) -> np.ndarray:
    """A column for each class. Of two classes, scikit-learn scores only the second."""
    return np.hstack([0 * scores, scores]) if scores.shape[1] == 1 else scores


def fit_head(margins: np.ndarray, y: np.ndarray, intercepts: np.ndarray, method: str) -> Decision:
    """Calibrate held-out margins, and choose how far decisions favour the rare classes."""
    model = LogisticRegression(C=10, max_iter=1000).fit(margins, y)
    calibration = two_sided(np.vstack([model.coef_.T, model.intercept_]))
    if method == "svm":
        return Decision(intercepts, calibration, two_sided(np.eye(len(calibration))[:, :-1]))
    prior = np.zeros_like(calibration)
    prior[-1] = np.log(np.bincount(y) / len(y))
    heads = [
        Decision(intercepts, calibration, calibration - power * prior) for power in _PRIOR_POWERS
    ]
    return max(heads, key=lambda head: f1_score(y, head(margins - intercepts)[0], average="macro"))


def fit_model(
    X: sparse.csr_matrix,
    y: np.ndarray,
    folds: Sequence[Fold],
    method: str,
    ordered: bool,
    jobs: int,
) -> tuple[np.ndarray, Decision]:
    """The SVMs' coefficients on all rows, and a head fitted to their margins on held-out rows."""
    *parts, (coefficients, intercepts) = Parallel(jobs)(
        delayed(fit_svms)(X[rows], y[rows], method, ordered)
        for rows in [*(train for train, _ in folds), np.arange(len(y))]
    )
    margins = np.zeros((len(y), len(intercepts)))
    for (_, held_out), (weights, biases) in zip(folds, parts, strict=True):
        margins[held_out] = X[held_out] @ weights + biases
    return coefficients, fit_head(margins, y, intercepts, method)


def _fit_block(
    features: Features, texts: Sequence[str], lang: str
) -> tuple[sparse.csr_matrix, np.ndarray, np.ndarray]:
    model = vectorizer(features, lang)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Your stop_words")  # Some have one letter.
        X = model.fit_transform([features.field(text) for text in texts]) * features.weight
    idf = model.idf_ if features.use_idf else np.ones(X.shape[1])
    return X, term_keys(list(model.get_feature_names_out())), idf


def fit_target(
    data: Dataset,
    target: str,
    features: Sequence[Features],
    method: str,
    lang: str,
    jobs: int = -1,
    findings: Sequence[str] = (),
) -> Target:
    """Train on all of `data`. A target whose labels are whole numbers is taken as ordered."""
    folds = data.folds(target)
    classes, y = np.unique(data.labels[target], return_inverse=True)
    parts = Parallel(jobs)(
        delayed(_fit_block)(block, findings if block.quads else data.texts, lang)
        for block in features
    )
    X = sparse.csr_matrix(sparse.hstack([matrix for matrix, _, _ in parts]))
    coefficients, head = fit_model(X, y, folds, method, classes.dtype.kind == "i", jobs)
    blocks, start = [], 0
    for block, (_, keys, idf) in zip(features, parts, strict=True):
        order = np.argsort(keys)
        blocks.append(Block(block, keys[order], idf[order], coefficients[start + order]))
        start += len(keys)
    # The model in memory is the one that will be stored, in half precision.
    return Target.from_dict(Target(classes.tolist(), blocks, head).to_dict())
