"""Lessons from a full pipeline's reading of variations on the pool."""

from itertools import chain, islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import torch
from thinc.api import torch2xp
from tqdm import tqdm

from asqp.models import pairs
from asqp.models.wordpieces import Splitter
from asqp.schema import ASPECTS, OPINIONS
from asqp.training.distil.lessons import by_length, start_folder, write_lesson
from asqp.training.distil.variations import Text, Variations
from asqp.training.encoder.transformer import has_bfloat16, pack

_COMPONENTS = 128  # The principal ones of the teacher's vectors, which a student learns.
_SORTED = 8_000  # Texts that are sorted by length at a time.


class _Teacher:
    def __init__(self, nlp: Any, sample: list[Text]) -> None:
        self.shim = nlp.get_pipe("encoder").shim
        self.extractor, self.linker = nlp.get_pipe("extractor"), nlp.get_pipe("linker")
        if has_bfloat16(self.shim.device):
            self.shim.transformer.to(torch.bfloat16)
        vectors = torch.cat(
            [self.vectors(batch) for batch in by_length(sample, 2000, itemgetter(0))]
        )
        self.mean = vectors.mean(0)
        variances, axes = torch.linalg.eigh(torch.cov(vectors.T).cpu())
        self.axes = (axes[:, -_COMPONENTS:] / variances[-_COMPONENTS:].sum().sqrt()).to(
            vectors.device
        )

    def vectors(self, texts: list[Text]) -> torch.Tensor:
        return self.shim.run(pack([self.shim.splitter.split(*text) for text in texts]), False)

    def write(self, path: Path, texts: list[Text], student: Splitter) -> None:
        vectors, ops = self.vectors(texts), self.linker.model.ops
        words = torch2xp(vectors, ops=ops)
        tags = self.extractor.probabilities(self.extractor.model.layers[1].predict(words))
        bounds, read = np.cumsum([0, *(len(text) for text, _ in texts)]), np.arange(len(words))
        links = {}
        for scheme in self.linker.schemes:
            aspects, opinions = (
                self.extractor.find(tags, read, bounds, scheme, role)[0]
                for role in (ASPECTS, OPINIONS)
            )
            batch = self.linker.candidates(scheme, aspects, opinions, bounds)
            network = pairs.networks(self.linker.model)[scheme]
            logits, _ = pairs.score_pairs(network, words, batch, False)
            scores = map(ops.to_numpy, pairs.probabilities(network, logits))
            links[scheme] = batch, pairs.Scores(*scores)
        reduced = ((vectors - self.mean) @ self.axes).half().cpu().numpy()
        inputs = pack([student.split(*text) for text in texts])
        write_lesson(path, inputs, links, tags=tags, vectors=reduced)


def teach(
    teacher: Path,
    pool: Path,
    student: Path,
    output: Path,
    count: int = 1000,
    words: int = 1500,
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
    start_folder(output, nlp)
    groups = (by_length(islice(x, _SORTED), words, itemgetter(0)) for x in repeat(texts))
    batches = islice(chain.from_iterable(groups), count)
    for number, batch in enumerate(tqdm(batches, total=count, disable=None)):
        reader.write(output / str(number), batch, splitter)
