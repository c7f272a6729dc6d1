import json
from pathlib import Path

import openpyxl
import pytest

from asqp.analysis.facts import Choices
from asqp.errors import InputError
from asqp.tables.results import Results

#: What release 0.1.0 wrote for two files of model-written reviews.
OLD = Path(__file__).parent / "results_0_1_0"


def within(old, new):
    """Whether `new` has all that `old` has."""
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


@pytest.mark.parametrize("name", ["results.jsonl", "results.parquet"])
def test_results_of_0_1_0_open_whole(asqp, tmp_path, name):
    stored = [json.loads(line) for line in (OLD / "results.jsonl").read_bytes().splitlines()]
    outputs = [tmp_path / f"new.{ending}" for ending in ("jsonl", "parquet", "html", "xlsx", "csv")]
    assert asqp("report", OLD / name, *(a for output in outputs for a in ("-o", output))) == 0
    for records in map(list, [Results([OLD / name]), Results(outputs[:1]), Results(outputs[1:2])]):
        assert within(stored, records)
        keys = "id", "place", "date", "rating", "rating_scale", "repeat"
        assert [tuple(map(record.get, keys)) for record in records] == [
            (None, "Hotel Sol", "2025-04-24", 8, 10, False),
            (None, "Hotel Sol", "2025-05-03", 10, 10, False),
            (None, "Hotel Mar", "2025-05-14", 4, 10, False),
            (None, "Hotel Sol", "2025-04-24", 8, 10, True),
            ("007", "Pousada Lua", "2024-03-15", 5, 5, False),
            ("008", "Pousada Lua", "2024-04-01", 2, 5, False),
            (None, None, None, None, None, False),
        ]
        quads = [(quad["box"], quad["topic"]) for quad in records[0]["quads"]]
        assert quads == [("liked", None), ("disliked", None)]


@pytest.fixture
def months(asqp, tmp_path):
    """The results of two exports that overlap, and of a third from another site."""
    tables = {
        "jan": "hotel,data,hóspede,texto\nSol,02/01/2025,Ana,Cama boa\nSol,30/01/2025,Rui,Ótimo\n",
        "feb": "hotel,data,hóspede,texto\nSol,30/01/2025,Rui,Ótimo\nSol,30/01/2025,Eva,Ótimo\n",
        "site": "Local;Quando;Viagem;Pontos;Relato\nMar;01/02/2025;Casal;7;Quarto sujo\n",
    }
    for name, content in tables.items():
        (tmp_path / f"{name}.csv").write_text(content, "utf-8")
        assert asqp("analyze", tmp_path / f"{name}.csv", "-o", tmp_path / f"{name}.jsonl") == 0
    return [tmp_path / f"{name}.jsonl" for name in tables]


def test_results_merge(asqp, months, tmp_path):
    assert asqp("report", *months, "-o", tmp_path / "all.xlsx", "--language", "en") == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "all.xlsx")["Reviews"].values
    assert len({row[:2] for row in rows}) == len(rows) == 5
    assert [(r["place"], r["repeat"]) for r in Results(months)] == [
        ("Sol", False),
        ("Sol", False),
        ("Sol", True),
        ("Sol", False),
        ("Mar", False),
    ]


def test_options_fill_the_facts_again(months):
    choices = Choices(group_column="viagem", rating_column="Pontos", date_order="dmy")
    first, *_, last = Results(months, choices)
    assert (first["place"], first["date"]) == ("Sol", "2025-01-02")
    assert (last["place"], last["date"], last["rating"]) == ("Casal", "2025-02-01", 7)
    with pytest.raises(InputError, match="no column 'dia'"):
        Results(months, Choices(date_column="dia"))


def test_an_edited_record(tmp_path):
    record = json.loads((OLD / "results.jsonl").read_bytes().splitlines()[0])
    (tmp_path / "a.jsonl").write_text(json.dumps(record | {"source": None}))
    assert [found["source"] for found in Results([tmp_path / "a.jsonl"])] == [{}]
    (tmp_path / "a.jsonl").write_text(json.dumps(record | {"labels": [5]}))
    with pytest.raises(InputError, match="'labels' of record 1"):
        Results([tmp_path / "a.jsonl"])
