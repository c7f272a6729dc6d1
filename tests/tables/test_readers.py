import csv
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.analysis.facts import Choices
from asqp.errors import InputError
from asqp.jobs.tasks import read_tasks
from asqp.tables import readers
from asqp.tables.delimited import read_delimited

ROWS = [["id", "Comentário"], ["007", 'Ótimo; "limpo",\nbarato'], ["008", "NA"], ["009", ""]]
EXPECTED = [({"id": key}, text) for key, text in ROWS[1:]]


def read(path, *asked):
    return [
        (task.source, *(p.text for p in task.parts))
        for task in read_tasks([path], Choices(asked), None)
    ]


def as_csv(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("top", [[], [["Avaliações"], [], ["Gerado em 1/2, às 3h", ""]]])
def test_csv_as_people_save_it(tmp_path, encoding, separator, top):
    rows = [*top, *ROWS[:2], ["", ""], [], *ROWS[2:]]
    (tmp_path / "A.CSV").write_bytes(as_csv(rows, separator).encode(encoding))
    assert read(tmp_path / "A.CSV") == EXPECTED


def test_a_space_after_the_separator(tmp_path):
    (tmp_path / "a.csv").write_text('id, texto\n1, "Bom, limpo"\n')
    assert read(tmp_path / "a.csv") == [({"id": "1"}, "Bom, limpo")]


def test_other_formats(tmp_path):
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    frame.to_excel(tmp_path / "a.xlsx", index=False, startrow=2)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_json(tmp_path / "a.json", orient="records")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    (tmp_path / "b.json").write_text(json.dumps({"total": 3, "reviews": frame.to_dict("records")}))
    assert {path.name: read(path) for path in tmp_path.iterdir()} == dict.fromkeys(
        ["a.xlsx", "a.parquet", "a.json", "a.jsonl", "b.json"], EXPECTED
    )


def test_one_column_with_bare_commas(tmp_path):
    (tmp_path / "a.csv").write_text("texto\nBom, limpo\nCaro; longe\n")
    (tmp_path / "a.txt").write_text("Bom, limpo\r\n\r\nCaro; longe")
    assert (
        read(tmp_path / "a.csv")
        == read(tmp_path / "a.txt")
        == [({}, "Bom, limpo"), ({}, "Caro; longe")]
    )


def test_every_sheet_of_reviews_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Capa"])
    for name in ("Norte", "Sul"):
        sheet = book.create_sheet(name)
        sheet.append(["id", "texto"])
        sheet.append([7, name])
        sheet["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [({"id": "007"}, "Norte"), ({"id": "007"}, "Sul")]


@given(
    st.lists(st.tuples(st.text(), st.text('ab;,"\n ').map("x{}".format))), st.sampled_from(",;\t")
)
def test_any_cells_come_back(rows, separator):
    lines = io.StringIO(as_csv([("id", "text"), *rows], separator), newline="")
    assert [tuple(row.cells.values()) for row in read_delimited(lines, {"text"}).rows] == rows


def test_bad_rows_spoil_only_themselves(tmp_path):
    text = 'id,texto\n1,"sem fim\n2,"bom"\n3,a,b\n4,ótimo\n'
    (tmp_path / "a.csv").write_bytes(text.encode() + b'5,"aberto\n6,fim\n')
    tasks = list(read_tasks([tmp_path / "a.csv"], Choices(), None))
    assert [bool(task.error) for task in tasks] == [True, False, True, False, True, False]
    assert tasks[0].source == {"line": '1,"sem fim'}
    assert tasks[2].source == {"id": "3", "column 3": "b"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,nota\n1,5\n", "--text-column. The columns are: 'id', 'nota'"),
        ("a.csv", "review,comment\na,b\n", "Several columns.*'review', 'comment'"),
        ("a.csv", 'id,texto\n1,"cortado no me', "cut short"),
        ("a.csv", "", "no rows"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "Line 2.*cut short"),
        ("a.json", '[{"text": "a"}, {', "a.json is damaged"),
        ("a.xlsx", "texto\nbom\n", "a.xlsx is damaged"),
        ("a.parquet", "PAR1", "a.parquet is damaged"),
        ("a.pdf", "", "not one of csv"),
    ],
)
def test_unusable_files_are_explained(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


def test_limits(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("a" * (readers.MAX_CELL + 1))
    with pytest.raises(InputError, match="Line 1 is longer"):
        read(tmp_path / "a.txt")
    monkeypatch.setattr(readers, "MAX_WORKBOOK", 10**6)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2 * 10**6)
    with pytest.raises(InputError, match="unpacks to over"):
        read(tmp_path / "a.xlsx")
