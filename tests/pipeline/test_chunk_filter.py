import spacy
from spacy.tokens import Doc

from asqp import annotations

NLP = spacy.blank("pt")


def filtered(doc, ranges, **config):
    annotations.set_spans(doc, "aspects", [doc[a:b] for a, b in ranges], [0.9] * len(ranges))
    return [
        span.text
        for span in NLP.create_pipe("asqp_chunk_filter", config=config)(doc).spans["aspects"]
    ]


def parsed():
    return Doc(
        NLP.vocab,
        words=["Tudo", "no", "hotel", "localizado"],
        pos=["PRON", "ADP", "NOUN", "VERB"],
        heads=[0, 2, 0, 2],
        deps=["ROOT", "case", "nmod", "acl"],
    )


def test_without_a_parse():
    doc = NLP("O café da manhã , que alguém serviu")
    assert filtered(doc, [(0, 5), (5, 6), (6, 7)]) == ["café da manhã"]


def test_compounds_are_whole():
    doc = NLP("pequeno almoço bom , casa de banho , almoço pequeno")
    annotations.set_spans(doc, "opinions", [doc[i : i + 1] for i in (0, 2, 9)], [0.9] * 3)
    found = filtered(doc, [(1, 2), (4, 5), (6, 7), (8, 9)])
    assert found == ["pequeno almoço", "casa de banho", "almoço"]
    assert [span.start for span in doc.spans["opinions"]] == [2, 9]


def test_a_compound_may_have_any_spaces():
    assert filtered(NLP("o pequeno\xa0almoço"), [(3, 4)]) == ["pequeno\xa0almoço"]


def test_portuguese_lists_touch_only_portuguese():
    doc = NLP("no smoking room")
    annotations.set_language(doc, "en")
    assert filtered(doc, [(0, 3)]) == ["no smoking room"]


def test_with_a_parse():
    assert filtered(parsed(), [(0, 1), (1, 3), (3, 4)]) == ["hotel", "localizado"]


def test_strict_needs_a_noun_chunk():
    doc = Doc(
        NLP.vocab,
        ["hotel", "é", "localizado"],
        pos=["NOUN", "AUX", "VERB"],
        heads=[2, 2, 2],
        deps=["nsubj", "cop", "ROOT"],
    )
    assert filtered(doc, [(0, 1), (2, 3)], strict=True) == ["hotel"]
