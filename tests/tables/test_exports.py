"""Files as sites, scrapers and spreadsheets leave them. Their reviews are model-written."""

import json
import re
from pathlib import Path

import pytest
import xlsxwriter

from asqp.errors import InputError

EXPORTS = Path(__file__).parent / "exports"
BAD = "Atendimento péssimo, banheiro sujo, cama dura."
MIXED = "O quarto era limpo, mas o café da manhã é fraco."
GOOD = "Ótima localização."
LINES = "Quarto limpo.\nBanheiro sujo.\nCama boa"
SPREADSHEET = [(GOOD, "Sol", "2025-02-01", 4, 5), ("Quarto sujo 😡", "Sol", "2025-02-03", 2, 5)]
RIGHT = {
    "airbnb.csv": [
        ("Quarto limpo\nCama ruim\nLocalização ótima", "1", "1", "2024-03-15"),
        ("Ótimo!\n\nRecomendo", "2", "2", "2024-04-20"),
        ("Apartamento lindo.\r\n\r\nChuveiro fraco.", "3", "2", "2024-05-21"),
        ("Tudo bom", "4", "1", "2024-05-22"),
    ],
    "apify.json": [
        ("Quarto limpo.", "Pousada A", "2024-03-15"),
        ("Cama ruim.", "Pousada B", "2024-04-20"),
        ("Piscina linda.", "Pousada A", "2024-05-25"),
    ],
    "count-column.csv": [("Comida ótima.", 5, 5), ("", 4, 5), ("Atendimento péssimo.", 1, 5)],
    "dates.csv": [("Quarto limpo", "2025-03-03"), ("Quarto sujo", "2025-04-07")],
    "hidden-sheet.xlsx": [(GOOD,)],
    "index-column.csv": [("Quarto limpo",), ("Quarto sujo",), ("Cama boa",)],
    "markup.csv": [
        (LINES,),
        ("O café da manhã é ótimo",),
        ("O quarto não era limpo",),
        ("Localização péssima",),
        ("Quarto limpo\n\natendimento ruim",),
        (LINES,),
    ],
    "merged-cells.xlsx": [(BAD, "Sol"), (MIXED, "Sol"), (GOOD, "Mar")],
    "mixed-encoding.csv": [(MIXED, "1"), (GOOD, "2"), (BAD, "3"), ("Café ótimo", "4")],
    "nested.json": [
        (BAD, "Hotel Sol"),
        ("O quarto era muito sujo e a piscina estava fria.", "Hotel Sol"),
    ],
    "no-header.csv": [("O quarto era limpo.", "2024-03-01"), ("A cama era ruim.", "2024-04-01")],
    "old-excel.xls": SPREADSHEET,
    "open-document.ods": SPREADSHEET,
    "owner-reply.csv": [("Quarto sujo e atendimento péssimo.",)],
    "same-heading.csv": [("Quarto sujo", "1"), ("Cama boa | Banheiro sujo", "2")],
    "score-column.csv": [("Quarto sujo", 1, 5)],
    "stray-quote.csv": [
        ('"Hotel horrível', "1"),
        ("Quarto sujo", "2"),
        ("Cama boa", "3"),
        ('TV boa de 32"', "4"),
        ("Piscina linda", "5"),
    ],
    "takeout.json": [(BAD, "2025-01-01", 1, 5)],
    "title-column.csv": [("Quarto imundo | Não volto mais.",), ("Café excelente",)],
    "title-row.csv": [("Quarto sujo", "Sol", "2025-01-01")],
    "translated.csv": [
        ("The room was dirty and the service was terrible.",),
        ("O quarto estava sujo e o atendimento foi péssimo.",),
        ("Ótima localização e café da manhã excelente, funcionários muito simpáticos.",),
        ("Excelente hotel, cama cómoda.",),
        ("Quarto sujo.",),
    ],
    "two-sheets.xlsx": [(GOOD,), (BAD,), (MIXED,)],
}


@pytest.mark.parametrize("name", sorted(path.name for path in EXPORTS.iterdir()))
def test_exports(reviews, name):
    assert reviews(EXPORTS / name) == RIGHT[name]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("owner-reply.csv", "text 'Avaliação'. Not analysed: 'Comentário'."),
        ("hidden-sheet.xlsx", "hidden sheet 'backup' is left out"),
        ("score-column.csv", "rating 'Avaliação' out of 5"),
        ("title-row.csv", "Rows above the table: 1."),
        ("score-column.csv", "Give --date-order"),
    ],
)
def test_a_run_says_what_it_read(analyze, capsys, name, said):
    analyze(EXPORTS / name)
    assert said in capsys.readouterr().err


def test_a_translated_review_counts_once_in_a_language_that_is_read(analyze):
    records = analyze(EXPORTS / "translated.csv")
    assert {record["status"] for record in records} == {"ok"}
    assert [quad["polarity"] for quad in records[0]["quads"]] == ["NEG", "NEG"]
    assert all("Google)" in record["source"]["texto"] for record in records)


def test_guests_names_stay_out_of_a_nested_reviews_text(analyze):
    first, _ = analyze(EXPORTS / "nested.json")
    assert {quad["polarity"] for quad in first["quads"]} == {"NEG"}
    assert (first["source"]["name"], first["source"]["parent.title"]) == ("H1", "Hotel Sol")


SOL = ("Quarto sujo.", "Hotel Sol", "2025-03-03", 2, 5)
SITES = {
    "Places": {
        "displayName": {"text": "Hotel Sol"},
        "rating": 4.6,
        "editorialSummary": {"text": "Hotel charmoso com piscina."},
        "reviews": [
            {
                "name": "places/x/reviews/1",
                "rating": 2,
                "text": {"text": "Dirty room.", "languageCode": "en"},
                "originalText": {"text": "Quarto sujo.", "languageCode": "pt"},
                "authorAttribution": {"displayName": "Ana Lima"},
                "publishTime": "2025-03-03T10:00:00.123456789Z",
            }
        ],
    },
    "old Places": {
        "html_attributions": [],
        "result": {
            "name": "Hotel Sol",
            "reviews": [
                {"author_name": "Ana", "rating": 2, "text": "Quarto sujo.", "time": 1741000000}
            ],
        },
    },
    "Outscraper": [
        {
            "name": "Hotel Sol",
            "place_id": "ChIJx1",
            "rating": 4.6,
            "reviews": 120,
            "author_title": "Ana Lima",
            "review_text": "Quarto sujo.",
            "owner_answer": "Sentimos muito pelo quarto.",
            "owner_answer_timestamp": 1751000000,
            "review_rating": 2,
            "review_timestamp": 1741000000,
            "review_datetime_utc": "03/03/2025 11:06:40",
        }
    ],
    "Apify": [
        {
            "text": "Quarto sujo.",
            "textTranslated": "Dirty room, sadly.",
            "publishAt": "2 months ago",
            "publishedAtDate": "2025-03-03T10:00:00Z",
            "scrapedAt": "2025-06-01T10:00:00Z",
            "totalScore": 4.6,
            "stars": 2,
            "reviewDetailedRating": {"Rooms": 1},
            "name": "Ana Lima",
            "placeInfo": {"name": "Hotel Sol", "rating": 4.6},
            "comments": [{"text": "Também achei."}],
        }
    ],
    "pages of places": {
        "data": [
            [
                {"name": "Hotel Lua", "description": "Um hotel no campo.", "reviews_data": None},
                {
                    "name": "Hotel Sol",
                    "reviews_data": [{"text": SOL[0], "stars": 2, "date": SOL[2]}],
                },
            ]
        ]
    },
    "by place": {
        "Hotel Sol": [{"comment": "Quarto sujo.", "starRating": "TWO", "createTime": "2025-03-03"}],
        "Hotel Mar": [],
    },
}


@pytest.mark.parametrize("site", SITES)
def test_json_of_each_site(reviews, site):
    assert reviews(json.dumps(SITES[site]), "a.json") == [SOL]


@pytest.mark.parametrize(
    ("content", "right"),
    [
        (
            "Hotel,Comentário,,Nota\n,Positivo,Negativo,\nSol,Cama boa,Quarto sujo,4\n",
            [("Cama boa | Quarto sujo", "Sol", 4, 10)],
        ),
        (
            "Q1,Q2,Q3\nData,Nota,Como foi?\n2025-03-03,2,Quarto sujo\n2025-03-04,5,Cama boa\n",
            [("Quarto sujo", "2025-03-03", 2, 5), ("Cama boa", "2025-03-04", 5, 5)],
        ),
        ("Hotel:;Sol\nNota;Texto\n4/10;Quarto sujo\n", [("Quarto sujo", 4, 10)]),
        (
            "Quem,Impressões\nAna Lima,Quarto sujo\nRui Sá,Cama boa\n",
            [("Quarto sujo",), ("Cama boa",)],
        ),
        ("Bom, limpo\nCaro, longe\n", [("Bom, limpo",), ("Caro, longe",)]),
        ("id,texto\n1,Cama boa\nid,texto\n2,Ótimo\n", [("Cama boa", "1"), ("Ótimo", "2")]),
        (
            "Avaliação,Como foi?\nMuito bom,Cama boa\nMuito bom,Gostei da vista\n",
            [("Cama boa",), ("Gostei da vista",)],
        ),
        ("texto,Resposta\nCama boa,Que bom saber disso.\n", [("Cama boa",)]),
        ("texto,positivo,negativo\nCama boa,3,0\n", [("Cama boa",)]),
        (
            "Sobre,Palavras\nFica à beira do mar.,Cama boa\nFica à beira do mar.,Sem água\n",
            [("Cama boa",), ("Sem água",)],
        ),
        (
            "Título,Gostou,Não gostou\nSoberbo,Cama boa,\nQue vista,,No Negative\n",
            [("Cama boa",), ("Que vista",)],
        ),
        (
            "titulo,texto\nÓtimo,Cama boa\nQue vista,Tudo bom\nPerto,Gostei\n",
            [("Ótimo | Cama boa",), ("Que vista | Tudo bom",), ("Perto | Gostei",)],
        ),
        (
            "Hotel,Estrelas,Nota,Nota limpeza,texto\nSol,4,9,1,Cama boa\nSol,4,3,2,Sem água\n",
            [("Cama boa", "Sol", 9, 10), ("Sem água", "Sol", 3, 10)],
        ),
        (
            "id,nota,texto\n1,4,Bom\n2,5,Bom\n3,3,Bom\nTotal,12,\n",
            [("Bom", "1", 4, 5), ("Bom", "2", 5, 5), ("Bom", "3", 3, 5), ("",)],
        ),
        ("name,placeId,text\nAna Lima,x1,Bom\nRui Sá,x2,Bom\n", [("Bom", "x1"), ("Bom", "x2")]),
        (
            "kind,label,words\nhotel,positivo,Cama boa\nhotel,positivo,Bela vista\n",
            [("Cama boa",), ("Bela vista",)],
        ),
        ("Gostou,Não gostou\nLocalização,Preço\n", [("Localização | Preço",)]),
        ("Cama boa\n" * 9 + "Sugestão\n", [("Cama boa",)] * 9 + [("Sugestão",)]),
        ("texto\nAmei <3 B&B: 2<b e c>1\n", [("Amei <3 B&B: 2<b e c>1",)]),
    ],
)
def test_layouts(reviews, content, right):
    assert reviews(content) == right


@pytest.mark.parametrize(
    ("content", "message", "choice", "right"),
    [
        (
            "review,comment\nCama boa,Quarto sujo\n",
            "'review' and 'comment': choose with --text-column",
            {"text_columns": ["2"]},
            ("Quarto sujo",),
        ),
        (
            "nota,estrelas,texto\n9,2,Cama boa\n",
            "'nota' and 'estrelas' are plausible: choose with --rating-column",
            {"rating_column": "ESTRELAS", "rating_scale": 10},
            ("Cama boa", 2, 10),
        ),
        (
            "data 1,data 2,texto\n2025-01-01,2025-02-02,Cama boa\n",
            "choose with --date-column",
            {"date_column": "none"},
            ("Cama boa",),
        ),
        (
            "id,Resposta do hotel\n1,Agradecemos a sua visita.\n",
            "No column seems to hold reviews",
            {"text_columns": ["resposta do hotel"]},
            ("Agradecemos a sua visita.", "1"),
        ),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(reviews, content, message, choice, right):
    with pytest.raises(InputError, match=message):
        reviews(content)
    assert reviews(content, **choice) == [right]


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        ("Do que mais gostou no hotel?,O que podemos melhorar?", "liked .* disliked "),
        ("What didn't you like?,What did you like?", "disliked .* liked "),
        ("Gostou? Conte como foi,Resposta do hotel", "text 'Gostou"),
        ("O que gostou ou não gostou,Resposta do hotel", "text 'O que"),
    ],
)
def test_boxes(reviews, told, header, roles):
    reviews(f"{header}\nCama boa,Quarto sujo\n")
    assert re.search(f": {roles}", told[0])


def test_the_last_row_settles_the_order_and_the_scale(reviews):
    rows = "01/02/2025,3,Cama boa\n" * 1100 + "02/24/2025,9,Cama boa\n" * 30
    assert reviews(f"date,score,text\n{rows}")[0] == ("Cama boa", "2025-01-02", 3, 10)


@pytest.mark.parametrize(
    "header",
    [
        "Date du commentaire,Nom du client,Titre du commentaire,Commentaire positif,"
        "Commentaire négatif,Note des commentaires,Propreté,Réponse de l'établissement",
        "Bewertungsdatum,Name des Gastes,Titel der Bewertung,Positive Bewertung,"
        "Negative Bewertung,Bewertungsergebnis,Sauberkeit,Antwort der Unterkunft",
        "Data della recensione,Nome dell'ospite,Titolo della recensione,Recensione positiva,"
        "Recensione negativa,Punteggio della recensione,Pulizia,Risposta della struttura",
    ],
)
def test_bookings_export_in_other_languages(reviews, header):
    row = "2025-03-02,Ana Lima,Que vista,Cama boa,Sem água,8,5,Até uma próxima vez"
    assert reviews(f"{header}\n{row}\n2025-03-03,Rui Sá,Fabuleux,Tudo,,9,5,\n") == [
        ("Que vista | Cama boa | Sem água", "2025-03-02", 8, 10),
        ("Tudo", "2025-03-03", 9, 10),
    ]


@pytest.mark.parametrize(
    ("content", "right"),
    [
        ("Review author,Experience\nAna Lima,Cama boa\n", ("Cama boa",)),
        ("Autor do comentário,Comentário\nAna Lima,Bom\n", ("Bom",)),
        ("Review by,Review\nAna Lima,\n", ("",)),
        ("Guest,Tell us about your stay and your host\nAna,Cama boa\n", ("Cama boa",)),
        ("Nota limpieza,Comentario\n4,Bom\n", ("Bom",)),
        ("NPS,Nota,texto\n9,4,Bom\n", ("Bom", 4, 5)),
        ("How likely are you to recommend us?,text\n9,Bom\n", ("Bom", 9, 10)),
        ("Bewertung,Text\n4 von 10,Bom\n", ("Bom", 4, 10)),
        (
            "Como avalia a limpeza?,Como avalia a estadia em geral?,Gostou,Não gostou\n2,4,Tudo,\n",
            ("Tudo", 4, 5),
        ),
        (
            "text,review_timestamp,review_datetime_utc\nBom,1740909600,03/02/2025 10:00:00\n",
            ("Bom", "2025-03-02"),
        ),
        (
            "Respondent ID,Overall rating,Comments\n,Response,Open-Ended Response\n"
            + "7,4,Cama boa\n",
            ("Cama boa", 4, 5),
        ),
        (
            "EndDate,Q1,Q2\nEnd Date,Overall rating,Comments\n"
            '"{""ImportId"":""endDate""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
            "2025-03-02,4,Cama boa\n2025-03-03,4,Cama boa\n2025-03-04,4,Cama boa\n",
            ("Cama boa", "2025-03-02", 4, 5),
        ),
    ],
)
def test_the_first_review_of_forms_and_scrapers(reviews, content, right):
    assert reviews(content)[0] == right


def test_a_forms_short_answer_is_no_title(reviews):
    with pytest.raises(InputError, match="Several columns"):
        reviews(f'How did you hear about us?,Anything else?\nPor amigos,"{MIXED}"\n')


def test_a_row_of_averages_has_no_rating(reviews):
    assert reviews("Nome,Nota,texto\nAna,4,Bom\nMédia,4,\n") == [("Bom", 4, 5), ("",)]


@pytest.mark.parametrize(
    ("heading", "google", "scale"), [("Site", 4, 5), ("Site", 8, 10), ("Como nos achou?", 4, 10)]
)
def test_each_site_in_a_sheet_keeps_its_scale(reviews, heading, google, scale):
    rows = f"Google,{google},Bom\nBooking,9,Bom\nBooking,4,Bom\n"
    assert [r[-1] for r in reviews(f"{heading},Nota,texto\n{rows}")] == [scale, 10, 10]


def test_a_sheet_of_tasks_is_left_out_though_it_is_as_wide(reviews, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for rows in (
            [["Nome", "Comentário"], ["Ana", GOOD]],
            [["Nome", "O que disse"], ["Rui", BAD]],
            [["Responsável", "Ação"], ["Eva", "Trocar os chuveiros"]],
        ):
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    assert reviews(tmp_path / "a.xlsx") == [(GOOD,), (BAD,)]
