"""Lessons: stored batches of texts in a student's wordpieces, with what it is to say of them."""

import shutil
from collections.abc import Callable, Iterable, Sized
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import srsly
from safetensors.numpy import load_file, save_file
from spacy.language import Language

from asqp.models import pairs
from asqp.models.candidates import Candidates
from asqp.schema import ASPECTS, OPINIONS
from asqp.training.encoder.transformer import Packed

LABELS = "labels.json"

Item = TypeVar("Item")


def labels_of(nlp: Language) -> Any:
    """The order of the heads' outputs, which a student must share."""
    pipes: list[Any] = [nlp.get_pipe(name) for name in ("extractor", "linker")]
    return srsly.json_loads(srsly.json_dumps([pipe.cfg for pipe in pipes]))


def by_length(items: Iterable[Item], words: int, text: Callable[[Item], Sized]) -> list[list[Item]]:
    """Batches of texts of like length, with about `words` words each, in random order."""
    batches: list[list[Item]] = [[]]
    for item in sorted(items, key=lambda item: len(text(item))):
        if len(batches[-1]) * (len(text(item)) + 4) >= words:
            batches.append([])
        batches[-1].append(item)
    return [batches[i] for i in np.random.permutation(len(batches))]


def start_folder(folder: Path, nlp: Language) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    srsly.write_json(folder / LABELS, labels_of(nlp))


def write_lesson(
    path: Path, inputs: Packed, links: dict[str, tuple[Candidates, pairs.Scores]], **rows: Any
) -> None:
    """`rows` have a row for each token: its `tags` and, from a teacher, its `vectors`."""
    arrays = rows | inputs._asdict()
    for scheme, (batch, scores) in links.items():
        arrays |= {f"{scheme}.{key}": x for key, x in (vars(batch) | scores._asdict()).items()}
    small = {
        key: np.ascontiguousarray(x, "int32" if x.dtype.kind == "i" else "float16")
        for key, x in arrays.items()
    }
    save_file(small, path.with_suffix(".safetensors"))


class Lesson:
    """One stored batch, with its probabilities on the device of `ops`."""

    def __init__(self, path: Path, ops: Any) -> None:
        self.arrays, self.ops = load_file(path), ops
        self.inputs = Packed(*(self.arrays[key].astype("int64") for key in Packed._fields))

    def floats(self, key: str) -> Any:
        return self.ops.asarray(self.arrays[key]).astype("float32")

    def pairs(self, scheme: str) -> tuple[Candidates, pairs.Scores]:
        """A pair's polarity and topic count for as much as the teacher believes in its link."""
        batch = Candidates(
            *(self.arrays[f"{scheme}.{key}"] for key in (ASPECTS, OPINIONS, "pairs"))
        )
        truth = pairs.Scores(*(self.floats(f"{scheme}.{key}") for key in pairs.Scores._fields))
        weight = truth.links[:, None]
        return batch, truth._replace(
            polarities=truth.polarities * weight, topics=truth.topics * weight
        )
