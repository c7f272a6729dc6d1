import csv
import json

import openpyxl
import pytest

from asqp.jobs.analyze import report
from asqp.jobs.workers import Job
from asqp.report import cells
from asqp.tables import writers
from asqp.tables.results import Results


def write_output(records, output, language):
    report(Job(), records, [output], language)


@pytest.fixture
def records(analyze, tmp_path):
    rows = [
        {"id": "007", "text": "=1+1 O quarto era limpo e a cama era ruim.", "status": "@x", "n": 1},
        {"id": "008", "text": "", "status": "<r>a</r>", "n": {"a": [1]}},
    ]
    (tmp_path / "in.json").write_text(json.dumps(rows))
    return analyze(tmp_path / "in.json")


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_saved_results_come_back_whole(records, tmp_path, name):
    write_output(records, tmp_path / name, "pt")
    assert list(Results([tmp_path / name])) == records


@pytest.mark.parametrize(("language", "separator", "point"), [("pt", ";", ","), ("en", ",", ".")])
def test_csv(records, tmp_path, language, separator, point):
    write_output(records, tmp_path / "out.csv", language)
    text = (tmp_path / "out.csv").read_text("utf-8")
    assert text[0] == "\ufeff"
    rows = list(csv.DictReader(text[1:].splitlines(), delimiter=separator))
    assert [(row["id"], row["term"]) for row in rows] == [
        ("007", "quarto"),
        ("007", "cama"),
        ("008", ""),
    ]
    assert (rows[0]["text"][:5], rows[0]["source_status"], rows[0]["score"][1]) == (
        "'=1+1",
        "'@x",
        point,
    )


def test_workbook(records, tmp_path):
    write_output(records, tmp_path / "out.xlsx", "en")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames[:3] == ["Summary", "Reviews", "Quads"]
    header, first, second = book["Reviews"].values
    assert (first[header.index("text")], first[header.index("id")]) == (records[0]["text"], "007")
    assert second[header.index("source_status")].strip() == "<r>a</r>"
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]
    assert book["Quads"].auto_filter.ref == "A1:T3"


def test_nothing_is_cut_at_excels_limits(records, tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "MAX_ROWS", 4)
    records[1]["text"] = "😀" * 20_000
    write_output([records[0]] * 3 + records[1:], tmp_path / "out.xlsx", "en")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [book[name].max_row for name in ("Reviews", "Reviews 2", "Quads", "Quads 2")] == [
        4,
        2,
        4,
        4,
    ]
    assert "".join(row[2] for row in list(book["Long texts"].values)[1:]) == records[1]["text"]


def test_a_failed_write_keeps_the_old_output(records, tmp_path, monkeypatch):
    def fill_disk(record):
        raise OSError(28, "No space left on device")

    folder = tmp_path / "results"
    folder.mkdir()
    (folder / "out.jsonl").write_text("earlier")
    monkeypatch.setattr(writers, "to_line", fill_disk)
    with pytest.raises(OSError, match="No space"):
        write_output(records, folder / "out.jsonl", "pt")
    assert [path.read_text() for path in folder.iterdir()] == ["earlier"]
