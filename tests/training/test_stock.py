"""spaCy's own `ner` and `spancat` in the extractor's place, really trained on a tiny encoder."""

import json
import subprocess
import sys
import zipfile

import pytest
import spacy
from spacy.tokens import DocBin, Span

from asqp.models.ngrams import Features
from asqp.pipeline.adopter import make_phrase_suggester
from asqp.training.classifier.dataset import read_dataset
from asqp.training.classifier.steps import build_pipeline
from asqp.training.corpus import blank, convert
from asqp.training.demo import tiny_encoder
from asqp.training.package import assemble, wheel
from asqp.training.studies.stock import compare_stock

TEXT = "O quarto é limpo."
RUNS = ["joint:120", "ner:120", "spancat:120", "cnn:40"]


@pytest.fixture(scope="module")
def study(root, sample, sample_csv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    tiny_encoder([review.text for review in sample], folder / "tiny")
    convert(root / "corpus/sample/quads.json", folder / "corpus")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        compare_stock(folder / "corpus", folder, str(folder / "tiny"), 0.003, RUNS)
    settings = {"type": {"method": "svm", "features": [vars(Features("word", (1, 1)))]}}
    build_pipeline(read_dataset(sample_csv, ["type"]), settings, "pt", 1).to_disk(folder / "type")
    for name in ("ner", "spancat"):
        assemble(folder / name / "model-last", folder / name / "whole", folder / "type", name)
    return folder


@pytest.fixture(scope="module", params=["ner", "spancat"])
def stock(request, study):
    nlp = spacy.load(study / request.param / "whole")
    factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    assert {"transformer", request.param} <= factories
    return nlp


def pairs(doc):
    return [(quad.aspect.text, quad.opinion.text) for quad in doc._.quads]


def test_each_one_learns_aspects(study):
    scores = json.loads((study / "dev.json").read_text())
    assert list(scores) == ["joint", "joint, exported", "ner", "spancat", "cnn"]
    assert min(row["ate"]["f"] for row in scores.values()) > 0.4


def test_the_transformer_reads_norms_and_the_linker_makes_quads(stock):
    assert pairs(stock(TEXT)) == [("quarto", "limpo")]
    assert stock(TEXT.upper())._.quads[0].score == stock(TEXT)._.quads[0].score


def test_a_doc_can_be_stored_and_read_again(stock):
    (doc,) = DocBin().from_bytes(DocBin(docs=[stock(TEXT)]).to_bytes()).get_docs(stock.vocab)
    assert pairs(doc) == pairs(stock(doc)) == [("quarto", "limpo")]
    assert [(ent.text, ent.label_) for ent in doc.ents] == [("quarto", "structure")]


def test_the_callers_aspects_stay(stock):
    doc = stock.make_doc(TEXT)
    doc.spans["aspects"] = [doc[:2]]
    assert [span.text for span in stock(doc).spans["aspects"]] == ["O quarto"]


def test_odd_texts(stock):
    texts = ["", " ", "!", "de", "😀\n\n", TEXT]
    for docs in (stock.pipe(texts), map(stock, texts)):
        assert list(map(pairs, docs)) == [[]] * 5 + [[("quarto", "limpo")]]


def test_the_wheel_needs_torch_and_serves_the_command(study, root, monkeypatch, tmp_path):
    monkeypatch.chdir(root)
    wheel(study / "ner/whole", tmp_path)
    zipfile.ZipFile(*tmp_path.glob("pt_ner-*.whl")).extractall(tmp_path)
    (metadata,) = tmp_path.glob("*.dist-info/METADATA")
    needed = [line for line in metadata.read_text("utf-8").splitlines() if "extra ==" not in line]
    for name in ("torch", "spacy-transformers"):
        assert any(line.startswith(f"Requires-Dist: {name}") for line in needed)
    command = ["-m", "asqp", "analyze", "--model", "pt_ner", "--text", TEXT, "-o", "out.jsonl"]
    subprocess.run([sys.executable, *command], cwd=tmp_path, check=True)
    record = json.loads((tmp_path / "out.jsonl").read_bytes())
    assert [quad["opinion"]["text"] for quad in record["quads"]] == ["limpo"]
    assert record["labels"] == {"type": "hotel"}


def test_candidates_have_no_function_word_at_an_end():
    doc = blank("pt")("o café da manhã, e")
    found = make_phrase_suggester(3)([doc[:0].as_doc(), doc])
    assert found.lengths.tolist() == [0, 3]
    assert [doc[a:b].text for a, b in found.dataXd] == ["café", "café da manhã", "manhã"]


def test_the_likeliest_of_overlapping_spans_is_adopted():
    nlp = blank("pt")
    doc = nlp("quarto duplo e cama")
    doc.spans["sc"] = [Span(doc, *ends, "aspect") for ends in [(3, 4), (0, 1), (0, 2)]]
    doc.spans["sc"].attrs["scores"] = [0.9, 0.4, 0.6]
    aspects = nlp.add_pipe("asqp_adopter", config={"spans_key": "sc"})(doc).spans["aspects"]
    assert [span.text for span in aspects] == ["quarto duplo", "cama"]
    assert aspects.attrs["scores"] == [0.6, 0.9]
