"""Copies of annotated Docs that are typed differently."""

import random
from collections.abc import Callable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from asqp.language import lexicon, spelling
from asqp.training.corpus import rewrite, to_example


def _drop_punctuation(doc: Doc, words: list[str]) -> list[str]:
    annotated = {token.i for group in doc.spans.values() for span in group for token in span}
    return ["" if t.is_punct and t.i and t.i not in annotated else words[t.i] for t in doc]


@registry.augmenters("asqp.Noise.v1")
def make_noise(
    no_accents: float = 0.15,
    abbreviations: float = 0.05,
    no_punctuation: float = 0.05,
    capitals: float = 0.02,
) -> Callable[[Language, Example], Iterator[Example]]:
    """Each argument is the share of the reviews that get that kind of noise."""

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        doc = example.reference
        words = original = [token.text for token in doc]
        if random.random() < abbreviations:
            words = [random.choice(spelling.SHORT.get(word.lower(), [word])) for word in words]
        if random.random() < no_accents:
            words = [lexicon.strip_accents(word) or word for word in words]
        if random.random() < capitals:
            words = [word.upper() for word in words]
        if random.random() < no_punctuation:
            words = _drop_punctuation(doc, words)
        yield example if words == original else to_example(rewrite(doc, words))

    return augment
