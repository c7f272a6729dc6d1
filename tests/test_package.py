"""The committed model, as `spacy.load("pt_asqp_ate")` gives it."""

import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import DocBin

from asqp import annotations, scoring
from asqp.scoring import evaluation

TEXT = "Os quartos eram mto limpooos, mas o cafe da manha é fraco."
ODD = ["", "  \n ", "😀😀😀", "a" * 5000, "!" * 5000, "<s> </s> [CLS]", "\x00\u200b"]


def analysis(doc):
    spans = [(s.start, s.end, s.label_) for s in [*doc.spans["aspects"], *doc.spans["opinions"]]]
    return annotations.quad_records(doc), spans, doc._.labels, doc.cats


def test_the_fixed_names(nlp):
    doc = nlp(TEXT)
    assert doc.text == TEXT
    assert [(q.aspect.text, q.opinion.text, q.category, q.polarity) for q in doc._.quads] == [
        ("quartos", "limpooos", "structure", "POS"),
        ("cafe da manha", "fraco", "service", "NEG"),
    ]
    assert all(0 < quad.score <= 1 for quad in doc._.quads)
    assert [span._.term for span in doc.spans["aspects"]] == ["quarto", "café da manhã"]
    assert list(doc.ents) == list(doc.spans["aspects"])
    assert "structure" in displacy.render(doc, style="ent")
    assert doc._.labels["type"] == "hotel"
    assert sum(doc.cats[f"rating:{stars}"] for stars in range(1, 6)) == pytest.approx(1, abs=1e-4)


def test_score_on_the_sample(nlp, sample):
    hotels = sample[:60]
    found = evaluation.predict(nlp, hotels)
    assert scoring.prf(hotels, found, "ate")["f"] > 0.9
    assert scoring.prf(hotels, found, "asqp")["f"] > 0.8


def test_every_way_gives_the_same_result(nlp, sample, tmp_path):
    texts = [text for pair in zip(sample, ODD, strict=False) for text in (pair[0].text, pair[1])]
    docs = [nlp(text) for text in texts]
    expected = list(map(analysis, docs))
    nlp.to_disk(tmp_path)
    stored = DocBin().from_bytes(DocBin(docs=docs).to_bytes())
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(nlp, texts))
    ways = {
        "pipe": nlp.pipe(texts),
        "small batches": nlp.pipe(texts, batch_size=3),
        "processes": nlp.pipe(texts, n_process=2, batch_size=4),
        "threads": threaded,
        "DocBin": stored.get_docs(spacy.blank("pt").vocab),
        "reloaded": spacy.load(tmp_path).pipe(texts),
        "as a spawned worker gets it": pickle.loads(pickle.dumps(nlp)).pipe(texts),
    }
    for way, results in ways.items():
        assert list(map(analysis, results)) == expected, way


def test_a_long_review_is_read_to_its_end(nlp):
    text = "Chegamos na terça de manhã e fomos passear pela cidade. " * 300 + "O quarto era sujo."
    quad = nlp(text)._.quads[-1]
    assert (quad.opinion.end_char, quad.polarity) == (len(text) - 1, "NEG")


def test_a_text_full_of_pairs(nlp):
    quads = nlp("Quarto limpo, cama ruim. " * 300)._.quads
    assert {(q.aspect.text, q.opinion.text) for q in quads} == {
        ("Quarto", "limpo"),
        ("cama", "ruim"),
    }
    assert quads[-1].opinion.end == 1799


def test_each_opinion_has_its_own_polarity(nlp):
    assert [quad.polarity for quad in nlp("Quarto limpo e cama ruim.")._.quads] == ["POS", "NEG"]


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("O quarto não é ruim.", "POS"),
        ("Os quartos não são barulhentos.", "POS"),
        ("A cama não era confortável.", "NEG"),
        ("Não achei a cama confortável.", "NEG"),
        ("Nem o quarto nem o banheiro estavam limpos.", "NEG"),
        ("Não consideramos o banheiro limpo.", "NEG"),
        ("O colchão poderia ser melhor.", "NEG"),
        ("Não há hotel melhor.", "POS"),
        ("Nem preciso dizer que a vista é linda.", "POS"),
        ("Pequeno almoço excecional!", "POS"),
        ("Preço justo.", "POS"),
        ("O wifi não funcionava.", "NEG"),
        ("Hotel bem localizado.", "POS"),
        ("Ótimo custo benefício", "POS"),
    ],
)
def test_everyday_phrases(nlp, text, polarity):
    assert {quad.polarity for quad in nlp(text)._.quads} == {polarity}


def test_the_rules_can_be_switched_off(nlp):
    bare = spacy.load("pt_asqp_ate", config={"components.linker.polarity_rules": False})
    text = "O colchão poderia ser melhor. Limpeza irrepreensível e pequeno almoço excecional."
    ours, theirs = (annotations.quad_records(pipeline(text)) for pipeline in (nlp, bare))
    assert [quad.polarity for quad in ours] == ["NEG", "POS", "POS"]
    assert [quad[:2] for quad in theirs] == [quad[:2] for quad in ours]
    assert theirs != ours


def test_no_span_is_an_opinion_on_itself(nlp):
    doc = nlp.make_doc("Limpeza dos azulejos.")
    doc.spans["aspects"], doc.spans["opinions"] = [doc[:1]], [doc[:1]]
    assert nlp(doc)._.quads == []


def test_words_that_the_corpus_lacks_have_their_category(nlp):
    doc = nlp("Pousada excelente. O pequeno almoço era fraco e a casa de banho suja.")
    assert [quad.category for quad in doc._.quads] == ["general", "service", "structure"]


def test_a_long_review_holds_its_vectors_once(nlp):
    doc = nlp.make_doc("Fomos passear pela cidade e o quarto era limpo. " * 3000)
    nlp("Bom hotel.")
    tracemalloc.start()
    try:
        size = nlp(doc, disable=["classifier", "linker"]).tensor.nbytes
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.8 * size


def test_given_aspects_are_kept(nlp):
    doc = nlp.make_doc("O quarto é limpo e o atendimento é péssimo. Vi o elevador.")
    doc.spans["aspects"] = [doc[5:7], doc[12:13]]
    doc = nlp(doc)
    found = [(span.text, span.label_) for span in doc.spans["aspects"]]
    assert found == [("o atendimento", "service"), ("elevador", "structure")]
    assert [(q.aspect.text, q.opinion.text) for q in doc._.quads] == [("o atendimento", "péssimo")]


def test_no_prediction_without_the_encoder(nlp):
    with pytest.raises(ValueError, match="not set by the 'encoder'"):
        nlp(TEXT, disable=["encoder"])


def test_components_work_in_another_pipeline(nlp):
    other = spacy.blank("pt")
    other.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": "Lisboa"}])
    for name in nlp.pipe_names:
        other.add_pipe(name, source=nlp)
    doc = other("Em Lisboa, o quarto era limpo.")
    assert [(ent.text, ent.label_) for ent in doc.ents] == [
        ("Lisboa", "LOC"),
        ("quarto", "structure"),
    ]


@given(st.lists(st.text(max_size=8) | st.sampled_from(["quarto limpo ", " cama ruim", "\n"])))
def test_any_text_keeps_its_offsets(nlp, parts):
    text = "".join(parts)
    doc = nlp(text)
    assert doc.text == text
    for quad, record in zip(doc._.quads, annotations.quad_records(doc), strict=True):
        assert text[slice(*record.aspect)] == quad.aspect.text
        assert text[slice(*record.opinion)] == quad.opinion.text


def test_entry_points_load():
    points = distribution("pt_asqp_ate").entry_points
    assert len(points) > 15
    assert all(point.load() for point in points)


def test_factories_import_nothing_heavy():
    points = distribution("pt_asqp_ate").entry_points.select(group="spacy_factories")
    script = (
        f"import sys, spacy; before = set(sys.modules);"
        f"import {', '.join(p.module for p in points)};"
        "print(*set(sys.modules) - before)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"torch", "sklearn", "pandas", "onnxruntime"} & set(run.stdout.split())


def test_inference_leaves_no_trace(tmp_path):
    """ONNX Runtime's telemetry would store a device id under the home folder."""
    script = "import spacy; spacy.load('pt_asqp_ate')('Bom hotel.')"
    subprocess.run([sys.executable, "-c", script], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


def test_sizes(root):
    def megabytes(folder):
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6

    assert megabytes(root / "components/pt_asqp_ate") <= 30
    assert 0 < megabytes(root / "components/pt_asqp_ate/model/classifier") <= 5
