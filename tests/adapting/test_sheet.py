import re
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.adapting.choosing import tidy
from asqp.adapting.corrections import Corrections
from asqp.adapting.rehearsal import said
from asqp.adapting.sheet import write_sheet
from asqp.corpora.placing import Placer
from asqp.errors import InputError
from asqp.schema import COMPLETE, TOPICS, QuadRecord, Review, pair_offsets


def review(text, *quads, box=None):
    placer = Placer(text)
    records = [
        QuadRecord(*pair_offsets(*placer.place(a, o)), TOPICS.get(t, "others"), p, topic=t)
        for a, o, t, p in (quad.split("|") for quad in quads)
    ]
    return Review("", text, records, scheme=COMPLETE, box=box)


#: In a sheet, their quads are in rows 3 and 4, and in row 8.
TWO = [
    review(
        "Quarto limpo, cama dura. Sem wifi.", "Quarto|limpo|cleanliness|POS", "cama|dura|bed|NEG"
    ),
    review("O cheiro", "cheiro||cleanliness|NEG", box="disliked"),
]


def read(path):
    corrections = Corrections(TOPICS)
    corrections.read(path)
    return [replace(r, id="") for r in corrections.reviews.values()], corrections.faults()


def typing(**cells):
    def edit(sheet):
        for name, value in cells.items():
            sheet[name] = value

    return edit


@pytest.mark.parametrize("language", ["pt", "en"])
def test_an_unchanged_sheet_gives_its_quads_back(checked_sheet, tmp_path, written, language):
    reviews = [r for r in written[::36] if r.text == tidy(r.text)]
    found, faults = read(checked_sheet(tmp_path / "s.xlsx", reviews, language=language))
    assert len(reviews) > 40 and not faults
    assert [(r.text, r.box, set(said(r))) for r in found] == [
        (r.text, r.box, set(said(r))) for r in reviews
    ]


@given(
    st.lists(st.sampled_from(["bom", "Bom", "quarto", "-", "d'água", "10", "."]), min_size=2),
    st.data(),
)
def test_any_words_are_spelt_so_that_they_are_placed_again(words, data):
    text = " ".join(words)
    spans = st.sampled_from([match.span() for match in re.finditer(r"\S+", text)])
    either = st.tuples(spans, st.none() | spans) | st.tuples(st.none(), spans)
    pairs = data.draw(st.lists(either, max_size=4, unique=True))
    writer, reader = Placer(text), Placer(text)
    assert [reader.place(*writer.spell(pair)) for pair in pairs] == pairs


def test_text_stays_text_and_a_new_topic_can_be_typed(tmp_path):
    texts = ["=1+1 bom", "http://a.example bom", "10/10 bom", "_x000D_ bom"]
    reviews = [review(text, f"|{text.split()[0]}|overall|POS") for text in texts]
    write_sheet(tmp_path / "s.xlsx", reviews, TOPICS, "pt")
    sheet = openpyxl.load_workbook(tmp_path / "s.xlsx").worksheets[0]
    cells = [cell for row in sheet["D:F"] for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"} and not any(c.hyperlink for c in cells)
    assert {sheet["F3"].number_format, sheet.column_dimensions["E"].number_format} == {"@"}
    strict = {str(x.sqref)[0]: x.showErrorMessage for x in sheet.data_validations.dataValidation}
    assert strict == {"B": True, "C": True, "G": False, "H": True}
    corrections = Corrections(TOPICS)
    corrections.read(tmp_path / "s.xlsx")
    assert corrections.texts == set(texts) and not corrections.reviews


def test_quads_are_added_changed_and_deleted_as_people_type(checked_sheet, tmp_path):
    cleared = dict.fromkeys(["E3", "F3", "G3", "H3"])
    added = {"E5": " WIFI ", "F5": "sem", "G5": "wifi", "H5": "Critica", "A5": None}
    edit = typing(**cleared, **added, H4="NEU", G4="quarto ", B2="X", B7="Sem opiniões")
    assert read(checked_sheet(tmp_path / "s.xlsx", TWO, edit)) == (
        [
            review(TWO[0].text, "cama|dura|room|NEU", "wifi|Sem|wifi|NEG"),
            review("O cheiro", box="disliked"),
        ],
        [],
    )


def test_unchecked_reviews_are_left_out_whatever_they_hold(checked_sheet, tmp_path):
    path = checked_sheet(tmp_path / "s.xlsx", TWO, typing(B2=None, E3="piscina"))
    assert read(path) == (TWO[1:], [])


def test_a_title_and_a_column_of_notes_change_nothing(checked_sheet, tmp_path):
    def edit(sheet):
        for merged in list(sheet.merged_cells.ranges):
            sheet.unmerge_cells(str(merged))
        sheet.insert_cols(1)
        sheet.insert_rows(1, 3)
        typing(B2="Revisão de março", A4="Notas", A6="ver", F6="piscina")(sheet)

    path = checked_sheet(tmp_path / "s.xlsx", TWO, edit)
    found, (fault,) = read(path)
    assert found[1] == TWO[1] and "row 6: 'piscina'" in fault


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        ({"E4": "colchão"}, "row 4: 'colchão' is not in the text"),
        ({"F4": "dur"}, "row 4: 'dur' is not in the text, as whole words"),
        ({"E4": None, "F4": "-"}, "row 4: a quad needs an aspect or an opinion"),
        ({"G4": None}, "row 4: the topic is missing"),
        ({"H8": "ruim"}, "row 8: 'ruim' is none of elogio / praise"),
        ({"B7": "talvez"}, "row 7: 'talvez' is none of sim / yes"),
        ({"G3": "Limpesa"}, "row 3: the new topic 'Limpesa' is in only 1 text(s): did you mean"),
        ({"D7": None}, "row 8: there is no text with this number"),
    ],
)
def test_a_fault_is_named_by_sheet_and_row(checked_sheet, tmp_path, cells, fault):
    _, (found,) = read(checked_sheet(tmp_path / "s.xlsx", TWO, typing(**cells)))
    assert f"s.xlsx, sheet 'Correções', {fault}" in found


def test_other_files_are_refused(tmp_path, sample_csv):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    with pytest.raises(InputError, match="no sheet with the columns"):
        read(tmp_path / "empty.xlsx")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read(sample_csv)
