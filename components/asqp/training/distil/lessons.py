"""Batches of texts in a student's wordpieces, with all that a teacher makes of them."""

import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import torch
from safetensors.numpy import load_file, save_file
from spacy.language import Language
from thinc.api import torch2xp
from tqdm import tqdm

from asqp.models import pairs
from asqp.models.candidates import Candidates
from asqp.models.wordpieces import Splitter
from asqp.schema import ASPECTS, OPINIONS
from asqp.training.distil.variations import Text, Variations
from asqp.training.encoder.transformer import Packed, has_bfloat16, pack

#: The principal components of the teacher's vectors that a student learns.
COMPONENTS = 128
LABELS = "labels.json"
_SORTED = 8_000  # Texts that are sorted by length at a time.


def _batches(texts: Iterator[Text], words: int) -> Iterator[list[Text]]:
    """Texts of like length, with about `words` words in all."""
    while True:
        batches: list[list[Text]] = [[]]
        for text in sorted(islice(texts, _SORTED), key=lambda text: len(text[0])):
            if len(batches[-1]) * (len(text[0]) + 4) >= words:
                batches.append([])
            batches[-1].append(text)
        yield from (batches[i] for i in np.random.permutation(len(batches)))


def labels_of(nlp: Language) -> Any:
    """The order of the heads' outputs, which a student must share."""
    pipes: list[Any] = [nlp.get_pipe(name) for name in ("extractor", "linker")]
    return srsly.json_loads(srsly.json_dumps([pipe.cfg for pipe in pipes]))


class _Teacher:
    def __init__(self, nlp: Any, sample: list[Text]) -> None:
        self.shim = nlp.get_pipe("encoder").shim
        self.extractor, self.linker = nlp.get_pipe("extractor"), nlp.get_pipe("linker")
        if has_bfloat16(self.shim.device):
            self.shim.transformer.to(torch.bfloat16)
        vectors = self.vectors(sample)
        self.mean = vectors.mean(0)
        variances, axes = torch.linalg.eigh(torch.cov(vectors.T).cpu())
        self.axes = (axes[:, -COMPONENTS:] / variances[-COMPONENTS:].sum().sqrt()).to(
            vectors.device
        )

    def vectors(self, texts: list[Text]) -> torch.Tensor:
        return self.shim.run(pack([self.shim.splitter.split(*text) for text in texts]), False)

    def lesson(self, texts: list[Text]) -> dict[str, Any]:
        vectors, ops = self.vectors(texts), self.linker.model.ops
        words = torch2xp(vectors, ops=ops)
        tags = self.extractor.probabilities(self.extractor.model.layers[1].predict(words))
        reduced = ((vectors - self.mean) @ self.axes).half().cpu().numpy()
        lesson = {"vectors": reduced, "tags": tags.astype("float16")}
        bounds, read = np.cumsum([0, *(len(text) for text, _ in texts)]), np.arange(len(words))
        for scheme in self.linker.schemes:
            spans = [
                self.extractor.find(tags, read, bounds, scheme, r)[0] for r in (ASPECTS, OPINIONS)
            ]
            batch = self.linker.candidates(scheme, *spans, bounds)
            network = pairs.networks(self.linker.model)[scheme]
            scores = pairs.probabilities(
                network, pairs.score_pairs(network, words, batch, False)[0]
            )
            lesson |= {f"{scheme}.{k}": v.astype("int32") for k, v in vars(batch).items()}
            lesson |= {
                f"{scheme}.{k}": ops.to_numpy(v).astype("float16")
                for k, v in scores._asdict().items()
            }
        return lesson


def teach(
    teacher: Path,
    pool: Path,
    student: Path,
    output: Path,
    count: int = 2000,
    words: int = 12_000,
    seed: int = 0,
    gpu: int = -1,
) -> None:
    """Write --count lessons of --words words each into OUTPUT, for the tokenizer of STUDENT.

    TEACHER is a pipeline in torch. It reads variations on the texts of POOL, which --seed chooses.
    """
    if gpu >= 0:
        spacy.require_gpu(gpu)
    np.random.seed(seed)
    nlp, texts = spacy.load(teacher), iter(Variations(srsly.read_gzip_json(pool), seed))
    reader = _Teacher(nlp, list(islice(texts, 256)))
    tokenizer = (student / "tokenizer.json").read_text(encoding="utf-8")
    splitter = Splitter(tokenizer, reader.shim.splitter.window, reader.shim.splitter.boxes)
    shutil.rmtree(output, ignore_errors=True)
    output.mkdir(parents=True)
    srsly.write_json(output / LABELS, labels_of(nlp))
    for number, batch in enumerate(
        tqdm(islice(_batches(texts, words), count), total=count, disable=None)
    ):
        inputs = pack([splitter.split(*text) for text in batch])._asdict()
        lesson = reader.lesson(batch) | {k: v.astype("int32") for k, v in inputs.items()}
        arrays = {key: np.ascontiguousarray(value) for key, value in lesson.items()}
        save_file(arrays, output / f"{number}.safetensors")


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
