"""The component that labels the whole review: its rating, its type, or any other target."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import IS_SPACE
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry

from asqp import annotations
from asqp.errors import InputError
from asqp.models.linear import Target, predict
from asqp.schema import COMPLETE, Label
from asqp.scoring.labels import score_labels

FILE = "classifier.npz"
_ARRAYS = ("keys", "idf", "coefficients")
UNREAD = "unread"
_LETTER = re.compile(r"[^\W\d_]")
_READ = 20_000  # The characters of a review that its n-grams are taken from.
_BATCH = 64  # Larger batches only leave the CPU's cache.

Labels = dict[str, Label | None]


def findings(docs: Sequence[Doc]) -> str:
    """The Docs' quads as words, or `UNREAD` unless they were looked for in the complete scheme."""
    if not all(
        annotations.has_quads(doc) and annotations.get_scheme(doc) == COMPLETE for doc in docs
    ):
        return UNREAD
    quads = (quad for doc in docs for quad in annotations.quad_records(doc))
    return " ".join(f"{quad.topic}_{quad.polarity} {quad.polarity}" for quad in quads)


class Classifier(Pipe):
    """Set `doc._.labels`, and `doc.cats["target:label"]`. A blank text gets neither.

    A label is None if the text gives no ground for it.
    """

    def __init__(self, name: str, lang: str, scorer: Callable | None) -> None:
        self.name, self.lang, self.scorer = name, lang, scorer
        self.targets: dict[str, Target] = {}
        annotations.install_extensions()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{name}:{x}" for name, target in self.targets.items() for x in target.classes)

    def classify(self, groups: Sequence[Sequence[Doc]]) -> list[tuple[Labels, list[float]]]:
        """The labels and the probabilities of each group of Docs, read as one review."""
        if not self.targets:
            raise InputError("The classifier is not trained: see `asqp search`.")
        texts = ["\n".join(doc.text for doc in docs)[:_READ] for docs in groups]
        found = list(map(findings, groups))
        results = predict(self.targets, texts, found, self.lang)
        worded = np.array([_LETTER.search(text) is not None for text in texts], bool)
        chosen = {}
        for name, (decisions, probs) in results.items():
            target = self.targets[name]
            grounded = worded & (probs[np.arange(len(probs)), decisions] >= target.least)
            # A rating that is learnt from quads has no ground in a text that judges nothing.
            if isinstance(target.classes[0], int) and any(b.features.quads for b in target.blocks):
                grounded = np.where(np.equal(found, UNREAD), grounded, np.not_equal(found, ""))
            picks = zip(decisions.tolist(), grounded.tolist(), strict=True)
            chosen[name] = [target.classes[i] if sure else None for i, sure in picks]
        rows = np.hstack([probs for _, probs in results.values()]).round(6).tolist()
        return [({name: x[i] for name, x in chosen.items()}, row) for i, row in enumerate(rows)]

    def _annotate(self, docs: list[Doc]) -> None:
        docs, names = [doc for doc in docs if not doc.to_array(IS_SPACE).all()], self.labels
        results = self.classify([[doc] for doc in docs]) if docs or not self.targets else ()
        for doc, (labels, row) in zip(docs, results, strict=True):
            doc.cats.update(zip(names, row, strict=True))
            annotations.update_labels(doc, labels)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, min(batch_size, _BATCH)):
            self._annotate(docs)
            yield from docs

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """An .npz archive: the arrays, and one JSON document for the rest."""
        targets = {name: target.to_dict() for name, target in self.targets.items()}
        blocks = [block for target in targets.values() for block in target["blocks"]]
        arrays = {f"{key}{i}": block.pop(key) for i, block in enumerate(blocks) for key in _ARRAYS}
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer, json=np.array(json.dumps(targets)), allow_pickle=False, **arrays
        )
        return buffer.getvalue()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Classifier":
        with np.load(io.BytesIO(data), allow_pickle=False) as archive:
            targets = json.loads(archive["json"].item())
            blocks = [block for target in targets.values() for block in target["blocks"]]
            for i, block in enumerate(blocks):
                block.update({key: archive[f"{key}{i}"] for key in _ARRAYS})
        self.targets = {name: Target.from_dict(target) for name, target in targets.items()}
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Classifier":
        return self.from_bytes(Path(path, FILE).read_bytes())


def label_together(nlp: Language, groups: Iterable[Sequence[Doc]]) -> list[Labels]:
    """The labels of each group of analysed Docs as one review, such as a form's two boxes."""
    classifiers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Classifier)]
    results = []
    for batch in minibatch(groups, _BATCH):
        found = [[labels for labels, _ in pipe.classify(batch)] for pipe in classifiers]
        results += [{k: v for part in found for k, v in part[i].items()} for i in range(len(batch))]
    return results


def label_texts(nlp: Language, texts: Iterable[str]) -> Iterator[Labels]:
    return map(annotations.get_labels, nlp.pipe(texts))


def score_examples(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Scores for each target in the references' `doc._.labels`, and their mean macro-F1."""
    pairs = [tuple(map(annotations.get_labels, (eg.reference, eg.predicted))) for eg in examples]
    scores = {}
    for name in sorted({name for gold, _ in pairs for name in gold}):
        labelled = [(gold[name], found.get(name)) for gold, found in pairs if name in gold]
        scores[name] = score_labels(*zip(*labelled, strict=True))
    mean = float(np.mean([target["macro_f"] for target in scores.values()])) if scores else None
    return {"labels_macro_f": mean, "labels_per_target": scores or None}


@registry.scorers("asqp.label_scorer.v1")
def make_label_scorer() -> Callable:
    return score_examples


@Language.factory(
    "asqp_classifier",
    assigns=["doc.cats", "doc._.labels"],
    default_config={"scorer": {"@scorers": "asqp.label_scorer.v1"}},
    default_score_weights={"labels_macro_f": 1.0, "labels_per_target": None},
)
def make_classifier(nlp: Language, name: str, scorer: Callable | None) -> Classifier:
    return Classifier(name, str(nlp.lang), scorer)
