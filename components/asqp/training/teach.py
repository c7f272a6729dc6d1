"""Label plain texts with a trained pipeline's probabilities, for another model to learn from."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from tqdm import tqdm

from asqp import annotations
from asqp.schema import QuadRecord, Review
from asqp.training.corpus import write_docs

_NEGLIGIBLE = 0.02  # A link less likely than this is taught as none.


def soft_labels(nlp: Language, texts: Iterable[str]) -> Iterator[Doc]:
    """Reference Docs with the tagger's probabilities, and a quad for each possible link."""
    extractor: Any = nlp.get_pipe("extractor")
    linker: Any = nlp.get_pipe("linker")
    others = [name for name in nlp.pipe_names if name not in ("normalizer", "encoder")]
    for docs in minibatch(nlp.pipe(texts, disable=others), 64):
        tags = extractor.predict(docs)
        extractor.set_annotations(docs, tags)
        for doc, probabilities, links in zip(docs, tags, linker.predict(docs), strict=True):
            aspects = [annotations.offsets(span) for span, _ in links.aspects]
            opinions = [annotations.offsets(span) for span, _ in links.opinions]
            quads = [
                QuadRecord(aspects[i], opinions[j], links.categories[i], polarity, link)
                for i, j, link, polarity in links.pairs
                if link >= _NEGLIGIBLE
            ]
            categories = dict(zip(aspects, links.categories, strict=True))
            annotations.annotate(doc, Review("", doc.text, quads, categories, set(opinions)))
            annotations.set_soft_tags(doc, probabilities.astype("float16"))
            yield doc


def teach(teacher: Path, texts: Path, output: Path, part: int = 1, of: int = 1) -> None:
    """Write TEXTS, labelled by the pipeline TEACHER, to the .spacy file OUTPUT.

    Teachers that each label one --part --of the texts teach their average, for the cost of one.
    """
    pool = [record["text"] for record in srsly.read_jsonl(texts)]
    pool = pool[part - 1 :: of]
    write_docs(soft_labels(spacy.load(teacher), tqdm(pool, unit=" texts", disable=None)), output)
