"""A tokenizer for text as people type it in reviews."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import registry

from asqp.schema import EMOTICON

_LETTER = r"[\w\u0300-\u036f\u00ad]"  # With combining accents and the soft hyphen.

# The alternatives tile any string, so this one pattern replaces spaCy's prefix and suffix
# searches, which are quadratic on a long run of punctuation.
_TOKEN = re.compile(
    "|".join(
        [
            r"(?i:https?://|www\.)\S*[\w/]",
            r"\w[\w.+-]{0,63}@\w[\w-]{0,63}(?:\.\w[\w-]*)+",
            r"(?i:[a-z]{1,3})\$",  # R$, US$
            r"\d{1,12}(?:[.,:/]\d+)+",  # 3,5  10/10  14:30
            r"(?i:e/ou\b|[pcs]/|d\+)",
            rf"{_LETTER}+(?:[-'’]{_LETTER}+)*",
            EMOTICON,
            r"[!?]+|\.+|-+|\*+",
            r"[\U0001F1E6-\U0001F1FF]{2}",  # A flag.
            r"(?P<symbol>[^\w\s])(?P=symbol){3,}",  # A long run of one emoji or sign.
            r"\S(?:[\ufe0f\u20e3\U0001F3FB-\U0001F3FF]|\u200d[^\w\s])*",
        ]
    )
)
_TITLE = re.compile(r"[^\W\d]{2,}\.")


def review_tokenizer(nlp: Language) -> Tokenizer:
    """Split glued words, punctuation and emoji, and keep the language's "Sr." and "av."."""
    exceptions = nlp.Defaults.tokenizer_exceptions or {}
    rules = {
        variant: [{"ORTH": variant}]
        for text in exceptions
        if _TITLE.fullmatch(text)
        for variant in (text.lower(), text.title(), text.upper())
    }
    return Tokenizer(nlp.vocab, rules=rules, infix_finditer=_TOKEN.finditer)


@registry.tokenizers("asqp.ReviewTokenizer.v1")
def make_review_tokenizer() -> Callable[[Language], Tokenizer]:
    return review_tokenizer
