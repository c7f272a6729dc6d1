import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import BertWordPieceTokenizer

from asqp.models.wordpieces import Splitter
from asqp.training.corpus import blank

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "a", "b", "c", "##a", "##b", "##c"]
TOKENIZER = BertWordPieceTokenizer({piece: i for i, piece in enumerate(PIECES)}).to_str()
NLP = blank("pt")


@given(st.lists(st.text("abc", min_size=1, max_size=30), max_size=40), st.integers(6, 40))
def test_each_token_gets_its_first_piece(words, window):
    windows = Splitter(TOKENIZER, window)(NLP(" ".join(words)))
    assert all(len(ids) <= window and (ids[0], ids[-1]) == (2, 3) for ids in windows.ids)
    found = np.concatenate(windows.ids)[windows.rows]
    assert [PIECES[i] for i in found] == [word[0] for word in words]
    assert len(set(windows.rows)) == len(words)


def test_a_text_that_fits_has_one_window():
    assert len(Splitter(TOKENIZER, 6)(NLP("ab ca")).ids) == 1


def test_every_window_opens_with_the_box_if_it_was_learnt():
    words = ["ab"] * 9
    marked, plain = (
        Splitter(TOKENIZER, 12, boxes).split(words, "liked") for boxes in (True, False)
    )
    assert len(marked.ids) > 1 and all(ids[:3].tolist() == [2, 1, 3] for ids in marked.ids)
    assert {PIECES[i] for i in np.concatenate(marked.ids)[marked.rows]} == {"a"}
    assert plain.ids[0][:2].tolist() == [2, 4]
