import csv
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.analysis.facts import Choices
from asqp.errors import InputError
from asqp.tables import workbooks
from asqp.tables.delimited import read_delimited
from asqp.tables.inputs import Inputs
from asqp.tables.lines import MAX_CELL

ROWS = [["id", "Comentário"], ["007", 'Ótimo; "limpo",\nbarato'], ["008", "NA"], ["009", ""]]
EXPECTED = [({"id": key}, text) for key, text in ROWS[1:]]


def read(path):
    return [(entry.source, *(p.text for p in entry.parts)) for entry in Inputs([path], Choices())]


def as_csv(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "mac-roman", "utf-16"])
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
    (tmp_path / "b.json").write_text(json.dumps({"reviews": frame.to_dict("records")}))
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


def test_a_workbooks_emoji_and_merged_text(tmp_path, reviews, told):
    book = openpyxl.Workbook()
    for row in [["texto", "nota"], ["Amei _xD83D__xDE00_", 5], [None, 4]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("Leia-me").append(["Estas avaliações vieram do site."])
    book.save(tmp_path / "a.xlsx")
    assert reviews(tmp_path / "a.xlsx") == [("Amei 😀", 5, 5), ("", 4, 5)]
    assert "'Leia-me' seems to have no reviews" in told[-1]


def test_nanoseconds_need_no_pandas(tmp_path):
    when = pd.to_datetime(["2025-01-02 03:04:05.123456789"])
    pd.DataFrame({"text": ["Bom"], "date": when}).to_parquet(tmp_path / "a.parquet")
    code = (
        "import pathlib, sys; sys.modules['pandas'] = None\n"
        "from asqp.tables.readers import open_tables\n"
        "with open_tables(pathlib.Path('a.parquet')) as tables: print(tables[0].sample)"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "2025-01-02T03:04:05.123456" in run.stdout, run.stderr


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_cut_emoji_spoils_only_its_row(reviews, mark):
    good = "Água fria no café da MANHÃ ÓTIMO 😀"
    rows = f"{good}\n".encode() * 500
    found = reviews(mark + "Comentário\n".encode() + rows + b"Bom \xf0\x9f\x98\n" + rows)
    assert found[:500] == found[501:] == [(good,)] * 500


@given(
    st.lists(st.tuples(st.text(), st.text('ab;,"\n ').map("x{}".format))), st.sampled_from(",;\t")
)
def test_any_cells_come_back(rows, separator):
    lines = io.StringIO(as_csv([("id", "text"), *rows], separator), newline="")
    assert [tuple(row.cells.values()) for row in read_delimited(lines).rows] == rows


def test_bad_rows_spoil_only_themselves(tmp_path):
    text = 'id,texto\n1,"sem fim\n2,"bom"\n3,a,b\n4,ótimo\n'
    (tmp_path / "a.csv").write_bytes(text.encode() + b'5,"aberto\n6,fim\n')
    entries = list(Inputs([tmp_path / "a.csv"], Choices()))
    assert [bool(entry.error) for entry in entries] == [True, False, True, False, True, False]
    assert entries[0].source == {"line": '1,"sem fim'}
    assert entries[2].source == {"id": "3", "column 3": "b"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,nota\n1,5\n", "--text-column. The columns are: 'id', 'nota'"),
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
    (tmp_path / "a.txt").write_text("a" * (MAX_CELL + 1))
    with pytest.raises(InputError, match="Line 1 is longer"):
        read(tmp_path / "a.txt")
    (tmp_path / "a.csv").write_text('id,texto\n1,"' + f"{'a' * 999}\n" * 10_001 + '"\n')
    with pytest.raises(InputError, match="cell from line 2 is longer"):
        read(tmp_path / "a.csv")
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK", 10**6)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2 * 10**6)
    with pytest.raises(InputError, match="unpacks to over"):
        read(tmp_path / "a.xlsx")
