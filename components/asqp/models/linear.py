"""A trained linear classifier over TF-IDF blocks, as arrays that numpy alone can run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from asqp.models.ngrams import Features, Hasher, Stream, Vocabulary, prepare
from asqp.schema import Label


@dataclass
class Block:
    """The n-grams of one `Features`, sorted by key, with their weight in each SVM."""

    features: Features
    keys: np.ndarray
    idf: np.ndarray
    coefficients: np.ndarray
    vocabulary: Vocabulary = field(init=False)

    def __post_init__(self) -> None:
        self.vocabulary = Vocabulary(self.keys)
        self.idf = self.idf.astype("float32")
        self.coefficients = self.coefficients.astype("float32")

    def margins(self, keys: np.ndarray, owners: np.ndarray, texts: int) -> np.ndarray:
        known, columns = self.vocabulary.find(keys)
        cells, counts = np.unique(owners[known] * len(self.keys) + columns, return_counts=True)
        rows, columns = np.divmod(cells, len(self.keys))
        values = counts.astype("float32")
        if self.features.sublinear_tf:
            values = np.log(values) + 1
        values *= self.idf[columns]
        terms = self.coefficients.take(columns, axis=0) * values[:, None]
        starts = np.searchsorted(rows, np.arange(texts + 1))
        present = np.flatnonzero(np.diff(starts))
        margins = np.zeros((texts, terms.shape[1]))
        margins[present] = np.add.reduceat(terms, starts[present])
        if self.features.norm:
            power = 2 if self.features.norm == "l2" else 1
            lengths = np.bincount(rows, values**power, texts) ** (1 / power)
            margins = margins / np.maximum(lengths, 1e-12)[:, None]
        return margins * self.features.weight


@dataclass
class Decision:
    """From the SVMs' margins to calibrated probabilities and to a decision.

    Each of `calibration` and `decision` is an affine map: a row for each SVM and one of biases,
    a column for each class. The decision may favour rare classes; the probabilities never do.
    """

    intercepts: np.ndarray
    calibration: np.ndarray
    decision: np.ndarray

    def __call__(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chosen class and all probabilities, for margins without their intercepts."""
        inputs = np.column_stack([margins + self.intercepts, np.ones(len(margins))])
        logits = inputs @ self.calibration
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return (inputs @ self.decision).argmax(axis=1), odds / odds.sum(axis=1, keepdims=True)


@dataclass
class Target:
    classes: list[Label]
    blocks: list[Block]
    head: Decision
    #: The lowest probability at which a label is given.
    least: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        """Plain data and arrays. Half precision is ample for sums of many small weights."""
        blocks = [
            {
                "features": asdict(block.features),
                "keys": block.keys,
                "idf": block.idf.astype("float16"),
                "coefficients": block.coefficients.astype("float16"),
            }
            for block in self.blocks
        ]
        head = {name: array.tolist() for name, array in asdict(self.head).items()}
        return {"classes": self.classes, "blocks": blocks, "head": head, "least": self.least}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Target":
        blocks = [Block(**{**b, "features": Features(**b["features"])}) for b in data["blocks"]]
        head = Decision(**{name: np.array(values) for name, values in data["head"].items()})
        return cls(data["classes"], blocks, head, data.get("least", 0.0))


def predict(
    targets: dict[str, Target], texts: Sequence[str], findings: Sequence[str], lang: str
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each target's decisions and probabilities. Blocks that read the text alike share the work."""
    hashers: dict[tuple, Hasher] = {}
    ngrams: dict[tuple, tuple[np.ndarray, np.ndarray]] = {}

    def margins(block: Block) -> np.ndarray:
        features, reading = block.features, block.features.reading
        if reading not in hashers:
            read = prepare(findings if features.quads else texts, features, lang)
            hashers[reading] = Hasher(Stream(read, features.analyzer))
        if (key := (reading, features.ngram_range)) not in ngrams:
            ngrams[key] = hashers[reading].ngrams(*features.ngram_range)
        return block.margins(*ngrams[key], len(texts))

    return {name: t.head(np.sum([margins(b) for b in t.blocks], 0)) for name, t in targets.items()}
