"""Placing words, and the project's own labels."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.corpora.labelled import join_labels
from asqp.corpora.placing import NotInText, Placer
from asqp.corpora.published import read_json_corpus
from asqp.corpora.sources import text_id
from asqp.errors import InputError
from asqp.schema import TOPICS


def test_repeated_words_go_with_their_nearest_partner():
    placer = Placer("Quarto bom. Cama ruim, quarto frio. Café bom")
    pairs = [
        placer.place(*words) for words in [("quarto", "bom"), ("quarto", "frio"), ("café", "bom")]
    ]
    assert pairs == [((0, 6), (7, 10)), ((23, 29), (30, 34)), ((36, 40), (41, 44))]


def test_a_use_can_be_named_and_a_span_left_out():
    assert Placer("bom, bom,\n d’água").place("", "bom@2") == (None, (5, 8))
    assert Placer("bom, bom,\n d’água").place("bom, d'água", "-") == ((5, 17), None)


@pytest.mark.parametrize("words", [("arto", "bom"), ("quarto@2", "bom"), ("-", "")])
def test_words_that_are_not_there(words):
    with pytest.raises(NotInText):
        Placer("quarto bom").place(*words)


@given(st.lists(st.text("ab.(é", min_size=1, max_size=3), min_size=1, max_size=12), st.data())
def test_a_placed_span_holds_its_words(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    text, phrase = " ".join(words), " ".join(words[start : start + 3])
    _, (first, last) = Placer(text).place("-", phrase)
    assert text[first:last] == phrase


def test_the_committed_labels_hold_no_text(root):
    lines = [
        json.loads(x) for x in (root / "corpus/labels/complete.jsonl").read_bytes().splitlines()
    ]
    assert len({(line["id"], line["box"]) for line in lines}) == len(lines) > 11_600
    assert {key for line in lines for key in line} == {"id", "box", "quads"}
    assert {quad[2] for line in lines for quad in line["quads"]} == set(TOPICS)


def test_labels_join_their_text_by_hash(tmp_path):
    text = "La cama era muy dura y pequeña."
    row = {"estabelecimento": "Sol", "estabelecimento_id": "7", "nota": "2", "titulo": ""}
    for name in ("minas", "booking", "elche", "labels"):
        (tmp_path / name).mkdir()
        pd.DataFrame([row | {"conteudo": text}]).to_csv(tmp_path / name / "hoteis.csv")
    for name in ("written", "asqp-pt"):
        (tmp_path / f"labels/{name}.jsonl").touch()
    line = {"id": text_id(text), "box": "", "quads": [[[3, 7], [16, 20], "bed", "NEG"]]}
    (tmp_path / "labels/complete.jsonl").write_text(json.dumps(line))
    join_labels(tmp_path / "labels", tmp_path, tmp_path / "out")
    (review,) = (r for path in (tmp_path / "out").iterdir() for r in read_json_corpus(path))
    assert (review.text, review.groups, review.quads[0].topic) == (text, ("hotel", "es"), "bed")
    (tmp_path / "labels/complete.jsonl").write_text(json.dumps(line | {"id": "0" * 12}))
    with pytest.raises(InputError, match="no text with the id 0000"):
        join_labels(tmp_path / "labels", tmp_path, tmp_path / "out")
