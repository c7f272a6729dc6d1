"""A DocBin and a pipeline folder as 0.1.0 stored them, with what 0.1.0 read from each."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from asqp.annotations import install_extensions
from asqp.errors import InputError

STORED = Path(__file__).parent / "data/stored-0.1.0"
EXPECTED = json.loads((STORED / "expected.json").read_bytes())


def described(doc):
    quads = [[q.aspect.text, q.opinion.text, q.category, q.polarity, q.score] for q in doc._.quads]
    assert all(quad.topic is None for quad in doc._.quads)
    return {"text": doc.text, "quads": quads, "labels": doc._.labels}


def test_docs():
    install_extensions()
    docs = DocBin().from_disk(STORED / "docs.spacy").get_docs(spacy.blank("pt").vocab)
    assert list(map(described, docs)) == EXPECTED["docs"]


def test_a_pipeline_folder():
    nlp = spacy.load(STORED / "pipeline")
    assert EXPECTED["pipeline"][0]["quads"]
    for expected in EXPECTED["pipeline"]:
        doc = nlp.make_doc(expected["text"])
        doc._.box = "disliked"  # It never learnt boxes, so it reads none.
        found = described(nlp(doc))
        assert found["labels"] == expected["labels"]
        assert [quad[:4] for quad in found["quads"]] == [quad[:4] for quad in expected["quads"]]
        scores = [quad[4] for quad in expected["quads"]]
        assert [quad[4] for quad in found["quads"]] == pytest.approx(scores, abs=0.05)


def test_it_knows_only_the_shared_tasks_scheme():
    nlp = spacy.load(STORED / "pipeline", config={"components.encoder.scheme": "complete"})
    with pytest.raises(InputError, match="has not learnt the scheme 'complete', only 'asqp-pt'"):
        nlp("Quarto limpo.")
