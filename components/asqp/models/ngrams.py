"""scikit-learn's n-grams as 64-bit keys, computed for a whole batch without making strings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

UNITS = ("word", "char", "char_wb")
_WORD = re.compile(r"\b\w\w+\b")
_SPACES = re.compile(r"\s\s+")
_BASE = 0x9E3779B97F4A7C15
_SPACE = ord(" ")


@dataclass(frozen=True)
class Features:
    """One block of TF-IDF features. The names are those of scikit-learn's TfidfVectorizer."""

    analyzer: str
    ngram_range: tuple[int, int]
    lowercase: bool = True
    #: Whether to leave out the language's stop words. It only applies to words.
    stop_words: bool = False
    min_df: int = 1
    use_idf: bool = True
    max_features: int = 25_000
    norm: str | None = "l2"
    smooth_idf: bool = True
    sublinear_tf: bool = False
    #: Read only the title, which is the first line of a text that has more than one.
    title: bool = False
    weight: float = 1.0
    #: Read, in place of the text, its quads as words such as `breakfast_NEG`.
    quads: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "ngram_range", tuple(self.ngram_range))

    @property
    def reading(self) -> tuple[str | bool, ...]:
        """The settings that decide which symbols a text is read as."""
        return self.analyzer, self.lowercase, self.stop_words, self.title, self.quads

    def field(self, text: str) -> str:
        return text[: max(text.find("\n"), 0)] if self.title else text


def stop_words(lang: str) -> set[str]:
    from spacy.util import get_lang_class  # Here, so that the search's workers start quickly.

    return set(get_lang_class(lang).Defaults.stop_words)


def prepare(texts: Sequence[str], features: Features, lang: str) -> list[str]:
    """For each text, a string of which its n-grams are substrings."""
    texts = [features.field(text) for text in texts]
    if features.lowercase:
        texts = [text.lower() for text in texts]
    if features.analyzer == "char":
        return [_SPACES.sub(" ", text) for text in texts]
    if features.analyzer == "char_wb":
        return [f" {'  '.join(words)} " if (words := text.split()) else "" for text in texts]
    rows = map(_WORD.findall, texts)
    if features.stop_words:
        stop = stop_words(lang)
        return ["".join(f"{word} " for word in row if word not in stop) for row in rows]
    return [f"{' '.join(row)} " if row else "" for row in rows]


class Stream:
    """Prepared texts laid end to end, as a run of symbols: characters or words."""

    def __init__(self, texts: Sequence[str], analyzer: str) -> None:
        self.text, self.analyzer = "".join(texts), analyzer
        self.codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        ends = np.cumsum([len(text) for text in texts], dtype=int)
        spaces = np.flatnonzero(self.codes == _SPACE) if analyzer != "char" else ends
        #: Where each symbol starts and stops in `text`.
        if analyzer == "word":
            self.starts, self.stops = np.append(0, spaces + 1)[:-1], spaces
            ends = np.searchsorted(spaces, ends)
        else:
            self.starts = np.arange(len(self.codes))
            self.stops = self.starts + 1
        #: The text that each symbol is in.
        self.owners = np.repeat(np.arange(len(texts)), np.diff(ends, prepend=0))
        # No n-gram crosses the end of a text or, for char_wb, of a padded word.
        limits = spaces[1::2] + 1 if analyzer == "char_wb" else ends
        #: How many symbols an n-gram that starts at each symbol can have.
        self.room = np.repeat(limits, np.diff(limits, prepend=0)) - np.arange(len(self.starts))

    def whole_words(self) -> np.ndarray:
        """Where padded words start. One shorter than the smallest n counts as an n-gram."""
        if self.analyzer != "char_wb":
            return np.zeros(0, int)
        return np.flatnonzero((self.codes == _SPACE) & (self.room > 1))


class Hasher:
    """Polynomial hashes, modulo 2**64, of any substring of one text."""

    def __init__(self, stream: Stream) -> None:
        self.stream, size = stream, len(stream.codes)
        powers = np.cumprod(np.full(size, _BASE, np.uint64))
        self.inverses = np.cumprod(np.full(size, pow(_BASE, -1, 2**64), np.uint64)) * np.uint64(
            _BASE
        )
        self.sums = np.append(np.uint64(0), np.cumsum((stream.codes + np.uint64(1)) * powers))

    def keys(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return (self.sums[stops] - self.sums[starts]) * self.inverses[starts]

    def ngrams(self, low: int, high: int) -> tuple[np.ndarray, np.ndarray]:
        """The key of each n-gram in the stream, and the text that it is in."""
        stream = self.stream
        words = stream.whole_words()
        short = words[stream.room[words] < low]
        firsts, lasts = [short], [short + stream.room[short] - 1]
        for n in range(low, high + 1):
            firsts.append(np.flatnonzero(stream.room >= n))
            lasts.append(firsts[-1] + (n - 1))
        first, last = np.concatenate(firsts), np.concatenate(lasts)
        return self.keys(stream.starts[first], stream.stops[last]), stream.owners[first]


def term_keys(terms: Sequence[str]) -> np.ndarray:
    """The keys of the n-grams in a fitted vocabulary."""
    lengths = np.array([len(term) for term in terms], int)
    return Hasher(Stream(terms, "char")).keys(np.cumsum(lengths) - lengths, np.cumsum(lengths))


class Vocabulary:
    """Finds many keys at once in a sorted array, by way of an index of their top bits."""

    def __init__(self, keys: np.ndarray) -> None:
        bits = len(keys).bit_length() + 2
        self.shift = np.uint64(64 - bits)
        self.keys = np.append(keys, np.uint64(2**64 - 1))
        self.index = np.searchsorted(
            keys, np.arange(2**bits, dtype=np.uint64) << self.shift
        ).astype(np.int32)

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of `keys` are known, and their columns."""
        columns = self.index[(keys >> self.shift).astype(np.intp)].astype(np.intp)
        behind = np.flatnonzero(self.keys[columns] < keys)
        while len(behind):
            columns[behind] += 1
            behind = behind[self.keys[columns[behind]] < keys[behind]]
        known = np.flatnonzero((self.keys[columns] == keys) & (columns < len(self.keys) - 1))
        return known, columns[known]
