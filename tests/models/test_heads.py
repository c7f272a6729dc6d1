import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Model, fix_random_seed

from asqp.models import pairs
from asqp.models.bio import encode_tags, find_spans
from asqp.models.candidates import Candidates, lay_out


def spans(probs, bounds=None, exact=True, threshold=0.5):
    read, bounds = np.arange(len(probs)), np.array(bounds or [0, len(probs)])
    ranges, scores = find_spans(np.array(probs, float), read, bounds, threshold, exact)
    return [(*span, round(p, 2)) for span, p in zip(ranges.tolist(), scores, strict=True)]


@given(st.sets(st.integers(0, 30)), st.integers(1, 2), st.booleans())
def test_tags_give_their_spans_back(bounds, step, exact):
    bounds = sorted(bounds)
    gold = list(zip(bounds, bounds[1:], strict=False))[::step]
    assert spans(np.eye(3)[encode_tags(30, gold)], exact=exact) == [(*span, 1) for span in gold]


@pytest.mark.parametrize("exact", [True, False])
def test_no_span_crosses_into_the_next_text(exact):
    assert spans(np.eye(3)[[1, 2, 2]], [0, 2, 2, 3], exact) == [(0, 2, 1), (2, 3, 1)]


def test_a_sure_complaint_with_unsure_ends_is_kept_when_loose():
    probs = [[0.7, 0.3, 0], [0.4, 0.3, 0.3], [0.05, 0.35, 0.6], [0.45, 0, 0.55], [0.6, 0, 0.4]]
    assert spans(probs, threshold=0.25) == [(2, 3, 0.27)]
    assert spans(probs, exact=False, threshold=0.25) == [(1, 4, 0.95)]


def test_pairs_stay_near_and_in_their_doc():
    bounds = np.array([0, 6, 6, 8])
    aspects = lay_out([[(5, 6)], [], [(1, 2)]], bounds)
    opinions = lay_out([[(0, 1), (3, 4)], [], [(0, 1)]], bounds)
    explicit = [[0, 1], [1, 2]]
    assert Candidates.build(aspects, opinions, bounds, 3, False).pairs.tolist() == explicit
    alone = [[0, 3], [1, 3], [2, 0], [2, 1], [2, 2]]
    assert Candidates.build(aspects, opinions, bounds, 3, True).pairs.tolist() == explicit + alone


@pytest.mark.parametrize("scheme", ["complete", "asqp-pt"])
def test_the_pair_scorers_gradient(scheme):
    fix_random_seed(0)
    words = np.random.normal(size=(7, 4)).astype("float32")
    network = pairs.networks(pairs.build_pair_scorers(Model("none", print), 6, 3))[scheme]
    pairs.init_network(network, 4, 2, 2)
    network.get_ref("output").get_param("W")[:] *= 50
    for role in ("aspect", "opinion"):
        network.get_ref(role).get_param("b")[:] = np.random.normal(size=12)
    found = np.array([[0, 2], [4, 5]]), np.array([[1, 3], [6, 7]])
    batch = Candidates.build(*found, np.array([0, 7]), 10, scheme == "complete")
    outputs, backprop = pairs.score_pairs(network, words, batch, True)
    gradient = backprop([np.ones_like(output) for output in outputs])

    def total(index, change):
        changed = words.copy()
        changed[index] += change
        return sum(x.sum() for x in pairs.score_pairs(network, changed, batch, False)[0])

    for index in np.ndindex(words.shape):
        slope = (total(index, 1e-3) - total(index, -1e-3)) / 2e-3
        assert gradient[index] == pytest.approx(slope, abs=0.02)
