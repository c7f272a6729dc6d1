"""One table, written in many ways, gives the same reviews."""

import csv
import datetime
import html
import io
import json

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from asqp.analysis.facts import Choices
from asqp.tables.inputs import Inputs

TEXTS = [
    "O quarto era limpo, mas o café da manhã é fraco.",
    'Ótima localização; a "piscina" não é aquecida.',
    "Atendimento péssimo.\nNão volto mais.",
    "Cama boa e chuveiro quente",
    "Adorei a vista, é lindíssima!",
]
HEADINGS = {
    "text": ["texto", "Comentário do hóspede", "reviewText", "Avaliação", "Como foi a estadia?"],
    "place": ["Hotel", "estabelecimento", "property_name", "NOME DO HOTEL"],
    "date": ["Data", "publishedAtDate", "Data da avaliação", "timestamp"],
    "rating": ["nota", "Stars", "review_rating", "Puntuación"],
    "guest": ["Nome", "author"],
    "reply": ["Resposta do hotel", "ownerResponse", "Retorno"],
    "blurb": ["description", "Sobre"],
    "count": ["Curtidas", "reviewsCount"],
}
DATES = [
    lambda day: day.isoformat(),
    lambda day: f"{day:%d/%m/%Y} 10:30",
    lambda day: f"{day:%m/%d/%y}",
    lambda day: f"{day:%a %b %d} 10:00:00 +0000 {day.year}",
    lambda day: f"{day.day} de {['março', 'abril'][day.month - 3]} de {day.year}",
    lambda day: (day - datetime.date(1970, 1, 1)).days * 86_400_000,
]
RATINGS = [int, float, "{},0".format, "{}/5".format, "{} estrelas".format]
TITLES = [[], [["Avaliações"], []], [["Relatório de março"], ["Gerado em", "01/02/2025"]]]


def as_csv(draw, grid):
    buffer = io.StringIO()
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    csv.writer(buffer, delimiter=draw(st.sampled_from(",;\t|")), quoting=quoting).writerows(grid)
    return buffer.getvalue().encode(
        draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    )


def as_workbook(draw, grid):
    book, buffer, margin = openpyxl.Workbook(), io.BytesIO(), [None] * draw(st.integers(0, 2))
    for row in grid:
        book.active.append(margin + row)
    book.save(buffer)
    return buffer.getvalue()


def as_json(draw, header, rows, place):
    items = [dict(zip(header, row, strict=True)) for row in rows]
    nested = [
        {"name": item[place], "reviews": [{k: v for k, v in item.items() if k != place}]}
        for item in items
    ]
    frame = pd.DataFrame(items)
    shapes = [items, {"data": {"places": nested}}, nested, {"total": 5, "reviews": items}]
    shapes += [frame.to_dict(orient) for orient in ("dict", "list", "split")]
    return json.dumps(draw(st.sampled_from(shapes))).encode()


@settings(max_examples=150)
@given(st.data())
def test_any_layout_gives_the_same_reviews(tmp_path_factory, data):
    def pick(options):
        return data.draw(st.sampled_from(options))

    texts = data.draw(st.permutations(TEXTS))[: data.draw(st.integers(2, 5))]
    right = [
        (
            text,
            ["Hotel Sol", "Pousada São João"][i % 2],
            datetime.date(2025, 3 + i % 2, 25 - 6 * i),
            5 - i,
        )
        for i, text in enumerate(texts)
    ]
    date, rating = pick(DATES), pick(RATINGS)
    markup = pick([str, lambda text: html.escape(text).replace("\n", "<br/>")])
    rows = [
        {
            "text": markup(text),
            "place": place,
            "date": date(day),
            "rating": rating(score),
            "guest": f"Ana {'BCDEF'[i]}.",
            "reply": f"Agradecemos a sua visita de {i + 2} noites, e esperamos que volte em breve.",
            "blurb": "Um refúgio charmoso, a dois passos do centro histórico e da praia.",
            "count": 3 * i,
        }
        for i, (text, place, day, score) in enumerate(right)
    ]
    extra = data.draw(st.sets(st.sampled_from(["guest", "reply", "blurb", "count"])))
    roles = data.draw(st.permutations(["text", "place", "date", "rating", *sorted(extra)]))
    header = [pick(HEADINGS[role]) for role in roles]
    body = [[row[role] for role in roles] for row in rows]
    kind = pick(["csv", "xlsx", "json", "parquet"])
    if kind == "json":
        content = as_json(data.draw, header, body, header[roles.index("place")])
    elif kind == "parquet":
        content = pd.DataFrame(body, columns=header).to_parquet()
    else:
        if pick([False, True]):
            header, body = ["", *header], [[i, *row] for i, row in enumerate(body)]
        grid = [*pick(TITLES), header, body[0], *pick([[], [[]], [header]]), *body[1:]]
        content = (as_csv if kind == "csv" else as_workbook)(data.draw, grid)
    path = tmp_path_factory.getbasetemp() / f"any.{kind}"
    path.write_bytes(content)

    found = [
        (*(part.text for part in entry.parts), *list(entry.facts.values())[1:])
        for entry in Inputs([path], Choices())
    ]
    assert found == [(text, place, str(day), score, 5) for text, place, day, score in right]
