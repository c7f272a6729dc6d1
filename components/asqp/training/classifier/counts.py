"""Count a corpus' n-grams once, and derive the TF-IDF matrix of any setting and fold from them."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from asqp.errors import InputError
from asqp.models.ngrams import Features, Stream, prepare


def _symbols(stream: Stream) -> np.ndarray:
    """Each symbol's place in alphabetical order, from 1."""
    if stream.analyzer == "word":
        words = stream.text.split(" ")[:-1]
        ranks = {word: rank for rank, word in enumerate(sorted(set(words)), 1)}
        return np.array([ranks[word] for word in words], np.min_scalar_type(len(ranks)))
    places = np.cumsum(np.bincount(stream.codes, minlength=1) > 0)
    return places.astype(np.min_scalar_type(places[-1]))[stream.codes]


class Counts:
    """The n-grams of up to `longest` symbols, for one `Features.reading`.

    One sort of all positions by the symbols that follow them gives the n-grams of every length,
    in the alphabetical order in which scikit-learn breaks ties at `max_features`.
    `training` has the rows of each fold that the vocabulary and the IDF may be learnt from.
    """

    def __init__(
        self,
        texts: Sequence[str],
        features: Features,
        lang: str,
        longest: int,
        training: Sequence[np.ndarray],
    ) -> None:
        stream = Stream(prepare(texts, features, lang), features.analyzer)
        symbols, size = _symbols(stream), len(stream.room)
        padded = np.append(symbols, np.zeros(longest, symbols.dtype))
        ahead = [padded[n : n + size] * (stream.room > n) for n in range(longest)]
        order = np.lexsort(ahead[::-1])
        owners, room = stream.owners[order].astype(np.int32), stream.room[order]
        is_word = np.isin(order, stream.whole_words())

        differs = np.arange(size) == 0
        matrices, firsts = [], []
        for n in range(1, longest + 1):
            column = ahead[n - 1][order]
            differs[1:] |= column[1:] != column[:-1]
            fits = room >= n
            rows = owners[fits]
            bounds = np.append(np.flatnonzero(differs[fits]), len(rows)).astype(np.int32)
            shape = len(texts), len(bounds) - 1
            matrices.append(
                sparse.csc_matrix((np.ones(len(rows), np.float32), rows, bounds), shape)
            )
            matrices[-1].sum_duplicates()
            firsts.append(np.flatnonzero(differs & fits))
        first = np.concatenate(firsts)
        lengths = np.repeat(np.arange(1, longest + 1, dtype=np.int8), [len(f) for f in firsts])
        self.matrix = sparse.hstack(matrices, format="csc")
        del matrices

        #: The arrays below are in alphabetical order; this gives their columns in `matrix`.
        self.columns = np.argsort(first, kind="stable").astype(np.int32)
        first, self.lengths = first[self.columns], lengths[self.columns]
        self.whole_word = is_word[first] & (room[first] == self.lengths)
        self.training = list(training)
        used = np.zeros((len(texts), len(training)), np.float32)
        for fold, rows in enumerate(training):
            used[rows, fold] = 1
        self.frequencies = np.ascontiguousarray((self.matrix.T @ used)[self.columns].T)
        # No setting asks whether an n-gram is in more than 255 texts.
        texts_with = np.minimum(self.matrix.sign().T @ used, 255).astype(np.uint8)
        self.texts_with = np.ascontiguousarray(texts_with[self.columns].T)

    def select(self, features: Features, fold: int) -> np.ndarray:
        """The columns that a TfidfVectorizer fitted on the fold's training rows would keep."""
        low, high = features.ngram_range
        wanted = ((self.lengths >= low) | self.whole_word) & (self.lengths <= high)
        kept = np.flatnonzero(wanted & (self.texts_with[fold] >= features.min_df))
        if len(kept) > features.max_features:
            ranking = (-self.frequencies[fold][kept].astype(float)).argsort()
            kept = np.sort(kept[ranking[: features.max_features]])
        if not len(kept):
            raise InputError(f"The texts have no n-grams for {features}.")
        return self.columns[kept]

    def tfidf(self, features: Features, fold: int) -> sparse.csr_matrix:
        """The features of every row, with all that is learnt taken from the training rows."""
        counts = self.matrix[:, self.select(features, fold)].tocsr().astype(float)
        transformer = TfidfTransformer(
            norm=features.norm,
            use_idf=features.use_idf,
            smooth_idf=features.smooth_idf,
            sublinear_tf=features.sublinear_tf,
        )
        return (
            transformer.fit(counts[self.training[fold]]).transform(counts, copy=False)
            * features.weight
        )
