import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Model, fix_random_seed

from asqp.models.pairs import Candidates, build_pair_scorer
from asqp.models.tagger import decode_spans, encode_tags

NLP = spacy.blank("pt")


@given(st.sets(st.integers(0, 30)), st.integers(1, 2))
def test_tags_give_their_spans_back(bounds, step):
    bounds = sorted(bounds)
    spans = list(zip(bounds, bounds[1:], strict=False))[::step]
    found = decode_spans(np.eye(3)[encode_tags(30, spans)], 0.5)
    assert found == [(start, end, 1) for start, end in spans]


def test_pairs_stay_near_and_in_their_doc():
    docs = [NLP("a b c d e f"), NLP(""), NLP("a b")]
    batch = Candidates.build(docs, [[(5, 6)], [], [(1, 2)]], [[(0, 1), (3, 4)], [], [(0, 1)]], 3)
    assert batch.pairs.tolist() == [[0, 1], [1, 2]]


def test_the_pair_scorers_gradient():
    fix_random_seed(0)
    docs, received = [NLP("a b c d e f g")], []
    vectors = np.random.normal(size=(7, 4)).astype("float32")
    tok2vec = Model(
        "fixed", lambda model, X, is_train: ([vectors], received.extend), dims={"nO": 4}
    )
    model = build_pair_scorer(tok2vec, width=6, between_width=3)
    model.set_dim("categories", 2)
    model.set_dim("polarities", 2)
    model.initialize()
    model.get_ref("output").get_param("W")[:] *= 50
    batch = Candidates.build(docs, [[(0, 2), (4, 5)]], [[(1, 3), (6, 7)]], 10)
    outputs, backprop = model.begin_update(batch)
    backprop(tuple(np.ones_like(output) for output in outputs))

    def total(index, change):
        vectors[index] += change
        value = sum(output.sum() for output in model.predict(batch))
        vectors[index] -= change
        return value

    for index in np.ndindex(vectors.shape):
        slope = (total(index, 1e-3) - total(index, -1e-3)) / 2e-3
        assert received[0][index] == pytest.approx(slope, abs=0.02)
