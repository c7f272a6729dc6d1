"""The component that sets `doc._.language` and `token.norm_`."""

from collections.abc import Sequence

from spacy.attrs import NORM, ORTH
from spacy.language import Language
from spacy.tokens import Doc

from asqp import annotations
from asqp.language import detect, spelling

_OPENING = 48  # The tokens that the language is told from.


class Normalizer:
    """Set each token's norm to its standard spelling in lower case. The text never changes."""

    def __init__(self, entries: dict[str, str], languages: Sequence[str]) -> None:
        self.entries = {spelling.fold(text): norm for text, norm in entries.items()}
        self.languages = list(languages)
        annotations.install_extensions()

    def __call__(self, doc: Doc) -> Doc:
        texts = annotations.token_strings(doc, ORTH)
        read = [i for i, text in enumerate(texts) if not text.isspace()]
        words = [texts[i] for i in read]
        language = annotations.get_language(doc)
        if not language:
            language = detect(" ".join(words[:_OPENING]), self.languages)
            annotations.set_language(doc, language)
        norms = spelling.standard(words, language)
        if self.entries:
            pairs = zip(words, norms, strict=True)
            norms = [self.entries.get(spelling.fold(word), norm) for word, norm in pairs]
        # Most tokens have their norm already, and making a Token takes longer than all the rest.
        before = annotations.token_strings(doc, NORM)
        for i, norm in zip(read, norms, strict=True):
            if norm != before[i]:
                doc[i].norm_ = norm
        return doc


@Language.factory(
    "asqp_normalizer",
    assigns=["token.norm", "doc._.language"],
    default_config={"entries": {}, "languages": []},
)
def make_normalizer(
    nlp: Language, name: str, entries: dict[str, str], languages: list[str]
) -> Normalizer:
    """entries: From a word as typed to its norm. They win over the built-in rules.
    languages: Those to expect beside the pipeline's own, when a text leaves room for doubt.
    """
    return Normalizer(entries, list(dict.fromkeys([str(nlp.lang), *languages])))
