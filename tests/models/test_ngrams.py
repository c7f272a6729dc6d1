import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.models.ngrams import UNITS, Features, Hasher, Stream, Vocabulary, prepare, term_keys
from asqp.training.classifier.fitting import vectorizer

TEXTS = st.lists(st.text("aAbçİo😀 .\n\t", max_size=25), min_size=1, max_size=4)


@pytest.mark.parametrize("unit", UNITS)
@given(texts=TEXTS, low=st.integers(1, 5), more=st.integers(0, 3), lower=st.booleans())
def test_keys_are_scikit_learns_ngrams(unit, texts, low, more, lower):
    features = Features(unit, (low, low + more), lowercase=lower, stop_words=True)
    keys, owners = Hasher(Stream(prepare(texts, features, "pt"), unit)).ngrams(low, low + more)
    analyze = vectorizer(features, "pt").build_analyzer()
    for i, text in enumerate(texts):
        assert sorted(keys[owners == i]) == sorted(term_keys(analyze(text)))


@given(st.sets(st.integers(0, 2**64 - 1)), st.lists(st.integers(0, 2**64 - 1)))
def test_vocabulary_finds_just_its_keys(known, others):
    keys, asked = np.array(sorted(known), np.uint64), np.array([*others, *known], np.uint64)
    found, columns = Vocabulary(keys).find(asked)
    assert found.tolist() == [i for i, key in enumerate(asked.tolist()) if key in known]
    assert (keys[columns] == asked[found]).all()
