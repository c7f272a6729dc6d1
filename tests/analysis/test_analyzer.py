import io
import itertools
import json
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from fastapi.testclient import TestClient

from asqp import Analyzer
from asqp.analysis import batch
from asqp.errors import InputError

LONG = "O quarto era limpo e a cama era boa, mas o café da manhã foi fraco e a piscina era fria."


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


def test_the_records_are_the_commands(analyzer, analyze, sample_csv):
    table = pd.read_csv(sample_csv, dtype=str)
    records = list(analyzer.records(table))
    assert json.loads(json.dumps(records)) == analyze(sample_csv)
    assert list(analyzer.records(iter(table.to_dict("records")))) == records
    assert [r["quads"] for r in analyzer.records(table["text"])] == [r["quads"] for r in records]


def test_empty_cells_and_no_rows(analyzer):
    rows = ["Cama boa.", None, float("nan"), pd.NA, "", "\ud83d"]
    assert [r["status"] for r in analyzer.records(rows)] == ["ok", *["empty"] * 4, "error"]
    assert [r["text"] for r in analyzer.records("5")] == ["5"]
    assert list(analyzer.records([])) == []
    assert "polarity" in analyzer.frame(pd.DataFrame({"text": []}))


def test_a_frame_keeps_the_tables_own_columns(analyzer):
    table = pd.DataFrame(
        {
            "texto": ["Quarto limpo, cama ruim.", None],
            "category": pd.Categorical(["a", "b"]),
            "quando": pd.to_datetime(["2025-01-02", None]),
            7: [1, 2],
        },
        index=["x", "y"],
    )
    frame = analyzer.frame(table)
    own = frame.iloc[:, :4].rename(columns={"source_category": "category"})
    pd.testing.assert_frame_equal(own, table.loc[["x", "x", "y"]], check_column_type=False)
    assert frame["polarity"].fillna("").tolist() == ["POS", "NEG", ""]
    assert frame["aspect_start"].fillna(-1).tolist() == [0, 14, -1]
    stored = pd.read_parquet(io.BytesIO(frame.drop(columns=7).to_parquet()))
    assert stored["status"].tolist() == ["ok", "ok", "empty"]


def test_options_and_other_processes():
    chosen = pickle.loads(pickle.dumps(Analyzer(text_column="b", date_order="mdy")))
    (record,) = chosen.records({"a": "Cama boa", "b": "Cama ruim", "date": "01/02/2025"})
    assert (record["text"], record["date"]) == ("Cama ruim", "2025-01-02")
    with pytest.raises(InputError, match="no column 'b'"):
        list(chosen.records({"a": "Cama boa"}))


def test_it_is_lazy_and_keeps_no_words(analyzer, monkeypatch):
    monkeypatch.setattr(batch, "_BATCH_ROWS", 20)
    numbers, strings = itertools.count(), analyzer._nlp.vocab.strings
    records = analyzer.records(f"Quarto {number}x limpo." for number in numbers)
    next(records)
    before = len(strings)
    assert [record["row"] for record in itertools.islice(records, 100)] == list(range(2, 102))
    assert len(strings) == before and next(numbers) <= 1000


def test_threads_share_one(analyzer):
    def run(number):
        return list(analyzer.records([f"O quarto {number}a era limpo.", LONG]))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(run, range(24))) == list(map(run, range(24)))


@pytest.mark.parametrize(
    ("text", "one", "other", "repeat"),
    [
        ("Ótimo", {}, {}, False),
        (LONG, {}, {}, True),
        (LONG, {"nome": "Ana"}, {"nome": "Rui"}, False),
        (LONG, {"hotel": "Sol"}, {"hotel": "Mar"}, False),
        ("Ótimo", {"id": 1}, {"id": 1}, True),
        ("Ótimo", {"id": 1}, {"id": 2}, False),
        ("Ótimo", {"nome": "Anônimo"}, {"nome": "Anônimo"}, False),
        ("Tudo muito bom", {"data": "2025-01-02 10:15"}, {"data": "2025-01-02 10:15"}, True),
        ("Tudo muito bom", {"data": "2025-01-02 10:15"}, {"data": "2025-01-02 16:40"}, False),
        (
            "Tudo muito bom",
            {"data": "2025-01-02", "número do quarto": 101},
            {"data": "2025-01-02", "número do quarto": 102},
            False,
        ),
        ("Ótimo", {"data": "2025-01-02"}, {"data": "2025-01-02"}, False),
        (LONG, {"data": "2025-01-02", "país": "PT"}, {"data": "2025-01-02", "país": "BR"}, False),
        (
            "Ótimo",
            {"id": 9, "autor": "Ana", "data": "2025-01-02", "likes": 0, "resposta": None},
            {"id": 1, "autor": "Ana", "data": "2 jan 2025", "likes": 4, "resposta": "Obrigado!"},
            True,
        ),
    ],
)
def test_repeats(analyzer, text, one, other, repeat):
    rows = [{"texto": text, **one}, {"texto": text, **other}]
    assert [record["repeat"] for record in analyzer.records(rows)] == [False, repeat]


def test_importing_the_package_and_asking_for_help_load_no_model():
    code = (
        "import sys, asqp.cli; asqp.cli.app(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded.split() and "spacy" not in loaded.split()


def test_the_manuals_service(root, analyzer):
    (code,) = re.findall(
        r"```python\n(.*?)```", (root / "docs/analyzer.md").read_text("utf-8"), re.S
    )
    exec(code, service := {})
    answer = TestClient(service["app"]).post("/reviews", json=[LONG, ""])
    assert answer.json() == list(analyzer.records([LONG, ""])) and answer.json()[0]["quads"]
