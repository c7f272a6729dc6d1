from datetime import datetime

import openpyxl
import pytest

from asqp.report.words import Words


def rows(sheet):
    header, *lines = sheet.values
    return [dict(zip(header, line, strict=True)) for line in lines]


def test_the_summary_has_the_ranking_the_places_and_the_trend(report, planted):
    book = openpyxl.load_workbook(report(planted(1500), "r.xlsx"))
    assert book.sheetnames == ["Summary", "Reviews", "Quads", "Places", "Trend", "Aspects"]
    lines = list(book["Summary"].values)

    def under(title):
        return lines[[line[0] for line in lines].index(title) + 3 :]

    first, second, *_ = under("What to fix first")
    assert (first[0], first[-1], second[0]) == ("Cleanliness", "quarto (sujo)", "Staff")
    assert first[4] == pytest.approx(first[2] * first[3])
    moved = under("What moved since the period before")[0]
    assert (*moved[:3], moved[5]) == ("Breakfast", "Jul 2025", "Complaints", "Worse")
    second = under("How each place is doing")[1]
    assert (second[0], *second[5:]) == ("Hotel Mar", "Cleanliness", second[6])
    assert "Wi-Fi" in second[6].partition("Worse")[2]
    assert under("The latest months")[11][0] == "Aug 2025 (partial)"


def test_rows_keep_their_types_and_can_be_told_apart(report, record):
    facts = {"date": "2025-03-09", "rating": 7.5, "place": "=Sol"}
    records = [
        record("cama|dura|bed|NEG", "|Não volto|overall|NEG", file=name, **facts)
        for name in ("a.csv", "b.csv")
    ]
    book = openpyxl.load_workbook(report(records, "r.xlsx"))
    reviews, quads = rows(book["Reviews"]), rows(book["Quads"])
    assert [(row["file"], row["row"]) for row in reviews] == [("a.csv", 1), ("b.csv", 1)]
    for row in reviews + quads:
        assert (row["date"], row["rating"], row["place"]) == (datetime(2025, 3, 9), 7.5, "=Sol")
    assert [(q["aspect"], q["topic"]) for q in quads[:2]] == [("cama", "bed"), (None, "overall")]
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]


def test_variants_are_one_entry_in_words_that_agree(report, record):
    said = [
        "Toalhas|sujas",
        "toalhas|sujas",
        "toalha|suja",
        "toalha|",
        "toalhas|rasgadas",
        "|fedia",
    ]
    records = [record(f"{words}|bathroom|NEG") for words in said]
    records.append(record("towels|dirty|bathroom|NEG", "towel|dirty|bathroom|NEG", language="en"))
    records.append(record("Dusche|kalt|bathroom|POS", language="de"))
    book = openpyxl.load_workbook(report(records, "r.xlsx", "pt"))
    assert [line[2:] for line in book["Aspectos"].values][1:] == [
        ("toalhas", 6, "sujas (4), rasgadas (1), (apenas citado) (1)"),
        ("Sem citar um item", 1, "fedia (1)"),
        ("chuveiro", 1, "frio (1)"),
    ]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["300 reviews: ", "by cost in average rating\n Cleanliness ", "quarto (sujo)"]),
        ("pt", ["300 avaliações: ", "pelo custo na nota média\n Limpeza ", "O que manter"]),
    ],
)
def test_the_terminal_ranks_topics(report, planted, capsys, language, expected):
    report(planted(300), "r.csv", language)
    shown = capsys.readouterr().err
    assert [words for words in expected if words not in shown] == []


def test_both_languages_fill_the_same_blanks():
    def blanks(words):
        return {key: {part.split("}")[0] for part in text.split("{")[1:]} for key, text in words}

    assert blanks(Words("pt").items()) == blanks(Words("en").items())
