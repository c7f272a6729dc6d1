import json
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from asqp import cli
from asqp.corpora.labelled import read_written
from asqp.corpora.published import read_json_corpus

ROOT = Path(__file__).parent.parent

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def sample():
    return read_json_corpus(ROOT / "corpus/sample/quads.json")


@pytest.fixture(scope="session")
def written():
    """The model-written sentences of the training data, in the complete scheme."""
    return list(read_written(ROOT / "corpus/labels/written.jsonl"))


@pytest.fixture(scope="session")
def sample_csv():
    return ROOT / "corpus/sample/reviews.csv"


@pytest.fixture(scope="session")
def nlp():
    return spacy.load("pt_asqp_ate")


@pytest.fixture
def asqp(monkeypatch):
    """Run the command in this process. Returns 0, or the status or message that it exits with."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["asqp", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code

    return run


@pytest.fixture
def analyze(asqp, tmp_path):
    """Run `asqp analyze`, and return its records."""

    def run(*arguments):
        output = tmp_path / "records.jsonl"
        assert asqp("analyze", *arguments, "-o", output) == 0
        return [json.loads(line) for line in output.read_bytes().splitlines()]

    return run
