"""The committed model, as `spacy.load("pt_asqp_ate")` gives it."""

import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import Doc, DocBin, SpanGroup
from spacy.training import Example
from thinc.api import NumpyOps

from asqp import annotations, scoring
from asqp.errors import InputError
from asqp.schema import QuadRecord, Review
from asqp.scoring import evaluation

TEXT = "Os quartos eram mto limpooos, mas o cafe da manha é fraco."
ODD = ["", "  \n ", "😀😀😀", "a" * 5000, "!" * 5000, "<s> </s> [CLS]", "\x00\u200b"]


@pytest.fixture(scope="module")
def task():
    return spacy.load("pt_asqp_ate", config={"components.encoder.scheme": "asqp-pt"})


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


def test_absent_spans_are_empty(nlp):
    doc = nlp("Sem estacionamento. Não volto.")
    parking, overall = doc._.quads
    assert (parking.topic, overall.topic, overall.category) == ("parking", "overall", "general")
    assert not overall.aspect and overall.aspect.text == ""
    assert overall.aspect.start_char == overall.aspect.end_char == overall.opinion.start_char
    aspect, opinion, category, polarity, score = overall
    assert (opinion.text, polarity) == ("Não volto", "NEG")


def test_the_shared_tasks_scheme_is_one_setting_away(nlp, task):
    doc = task("O quarto é limpo. Não volto.")
    assert [(q.aspect.text, q.opinion.text, q.topic) for q in doc._.quads] == [
        ("quarto", "limpo", None)
    ]
    assert [quad.topic for quad in nlp(doc)._.quads] == ["cleanliness", "overall"]
    with pytest.raises(InputError, match="A scheme is 'complete' or 'asqp-pt'"):
        spacy.load("pt_asqp_ate", config={"components.encoder.scheme": "task"})


def test_portuguese_spelling_touches_only_portuguese(nlp):
    assert nlp("The area was so quiet, and we loved the cafe.")[1].norm_ == "area"
    doc = nlp.make_doc("area")
    doc._.language = "EN-gb"
    assert (nlp(doc)[0].norm_, doc._.language, nlp("A area é boa")[1].norm_) == (
        "area",
        "en",
        "área",
    )


def test_a_box_is_one_of_two(nlp):
    with pytest.raises(InputError, match="'liked' or 'disliked'"):
        nlp.make_doc("Cama")._.box = "negative"


@pytest.mark.parametrize("merged", [True, False])
def test_docs_that_lose_their_quads_say_so_and_can_be_run_again(nlp, merged):
    docs = [nlp(TEXT), nlp("Cama ruim.")]
    copy = (
        Doc.from_docs(docs, exclude=["tensor"])
        if merged
        else Doc(nlp.vocab).from_json(docs[0].to_json())
    )
    with pytest.raises(InputError, match="run the pipeline on this Doc again"):
        copy._.quads  # noqa: B018
    assert analysis(nlp(copy)) == analysis(nlp(copy.text))
    assert not annotations.is_given(copy, "aspects")


def test_the_callers_aspects_outlive_such_a_loss(nlp):
    copy = Doc(nlp.vocab).from_json(nlp(TEXT).to_json())
    copy.spans["aspects"] = [copy[0:2]]
    assert [quad.aspect.text for quad in nlp(copy)._.quads] == ["Os quartos"]


def test_noun_chunks_need_no_parser():
    strict = spacy.load("pt_asqp_ate", config={"components.chunk_filter.strict": True})
    doc = strict("O quarto era limpo, e os funcionários ajudaram.")
    assert [chunk.text for chunk in doc.noun_chunks] == ["O quarto", "os funcionários"]
    assert [span.text for span in doc.spans["aspects"]] == ["quarto", "funcionários"]


def test_the_encoder_hands_its_errors_to_the_handler():
    nlp, failed = spacy.load("pt_asqp_ate"), []
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.append((name, len(docs))))
    newer = nlp.make_doc("Cama")
    newer.spans["asqp"] = SpanGroup(newer, attrs={"format": 99})
    docs = nlp.pipe([newer, "a", "Cama ruim."], batch_size=2, disable=["normalizer"])
    assert ([doc.text for doc in docs], failed) == (["Cama ruim."], [("encoder", 2)])


def test_the_encoder_puts_its_vectors_on_the_heads_device():
    class Elsewhere(np.ndarray):
        """Stands for a cupy array."""

    class OtherOps(NumpyOps):
        def asarray2f(self, data):
            return np.asarray(data).view(Elsewhere)

    nlp = spacy.load("pt_asqp_ate", enable=["normalizer", "encoder"])
    nlp.get_pipe("encoder").model.ops = OtherOps()
    assert {type(doc.tensor) for doc in [nlp(TEXT), *nlp.pipe([TEXT, "Oi"])]} == {Elsewhere}


def test_the_heads_learn_a_new_topic_on_the_exported_encoder():
    nlp, text = spacy.load("pt_asqp_ate"), "Os cães são bem-vindos."
    review = Review(
        "", text, [QuadRecord((3, 7), (12, 22), "others", "POS", 1, "pets")], scheme="complete"
    )
    examples = [Example(nlp.make_doc(text), annotations.annotate(nlp.make_doc(text), review))]
    optimizer = nlp.resume_training()
    with pytest.raises(InputError, match="no label .*pets.*add_label"):
        nlp.update(examples, sgd=optimizer)
    assert [nlp.get_pipe("linker").add_label("pets") for _ in range(2)] == [1, 0]
    for _ in range(40):
        nlp.update(examples, sgd=optimizer, annotates=["normalizer"])
    assert [(quad.aspect.text, quad.topic) for quad in nlp(text)._.quads] == [("cães", "pets")]


def test_no_span_is_an_opinion_on_itself(nlp):
    doc = nlp.make_doc("Limpeza dos azulejos.")
    doc.spans["aspects"], doc.spans["opinions"] = [doc[:1]], [doc[:1]]
    assert not any(quad.aspect and quad.opinion for quad in nlp(doc)._.quads)


def test_words_that_the_corpus_lacks_have_their_category(task):
    doc = task("Pousada excelente. O pequeno almoço era fraco e a casa de banho suja.")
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


@pytest.mark.parametrize("scheme", ["nlp", "task"])
def test_given_aspects_are_kept(scheme, request):
    nlp = request.getfixturevalue(scheme)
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

    assert megabytes(root / "components/pt_asqp_ate") <= 35
    assert 0 < megabytes(root / "components/pt_asqp_ate/model/classifier") <= 5
