"""The component that labels the whole review: its rating, its type, or any other target."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry

from asqp import annotations
from asqp.errors import InputError
from asqp.models.linear import Target, predict
from asqp.schema import Label
from asqp.scoring.labels import score_labels

FILE = "classifier.npz"
_ARRAYS = ("keys", "idf", "coefficients")
_BATCH = 64  # Larger batches only leave the CPU's cache.


class Classifier(Pipe):
    """Set `doc._.labels`, and `doc.cats["target:label"]`. A blank text gets neither."""

    def __init__(self, name: str, lang: str, scorer: Callable | None) -> None:
        self.name, self.lang, self.scorer = name, lang, scorer
        self.targets: dict[str, Target] = {}
        annotations.install_extensions()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{name}:{x}" for name, target in self.targets.items() for x in target.classes)

    def _annotate(self, docs: list[Doc]) -> None:
        if not self.targets:
            raise InputError("The classifier is not trained: see `asqp search`.")
        read = [(doc, text) for doc in docs if (text := doc.text).strip()]
        if not read:
            return
        results = predict(self.targets, [text for _, text in read], self.lang)
        chosen = {
            name: [self.targets[name].classes[i] for i in decisions]
            for name, (decisions, _) in results.items()
        }
        labels, rows = self.labels, np.hstack([probs for _, probs in results.values()]).round(6)
        for i, ((doc, _), row) in enumerate(zip(read, rows.tolist(), strict=True)):
            doc.cats.update(zip(labels, row, strict=True))
            found = {name: values[i] for name, values in chosen.items()}
            annotations.set_labels(doc, annotations.get_labels(doc) | found)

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


def label_texts(nlp: Language, texts: Iterable[str]) -> Iterator[dict[str, Label | None]]:
    """Each text's `doc._.labels`, with no time spent on the pipeline's other components."""
    others = [name for name, pipe in nlp.pipeline if not isinstance(pipe, Classifier)]
    return map(annotations.get_labels, nlp.pipe(texts, disable=others))


def label_together(nlp: Language, groups: Iterable[Sequence[Doc]]) -> list[dict[str, Label | None]]:
    """The labels of each group of analysed Docs as one review, such as a form's two boxes."""
    texts = ("\n".join(doc.text for doc in docs)[: nlp.max_length] for docs in groups)
    return list(label_texts(nlp, texts))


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
