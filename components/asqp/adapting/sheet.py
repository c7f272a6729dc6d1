"""Write the workbook in which a person corrects the model's quads, by their words."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from asqp.corpora.placing import Placer
from asqp.report.cells import Book, Styled
from asqp.report.words import Words
from asqp.schema import BOXES, NEGATIVE, NEUTRAL, POSITIVE, Review, is_present

WORDING = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
#: The columns, with their widths.
COLUMNS = {
    "number": 5,
    "checked": 13,
    "box": 11,
    "text": 70,
    "aspect": 24,
    "opinion": 32,
    "topic": 24,
    "polarity": 12,
}
STATES = ("yes", "none", "no")
POLARITIES = (POSITIVE, NEGATIVE, NEUTRAL)

_TEXT = list(COLUMNS).index("text")
_SPARE = 2  # Empty rows after a review's quads.
_NEW_TOPICS = 20  # Empty places in the list of topics.
_LINE = 15  # Points.
_STYLES = {
    "faint": {"font_color": "#8793A3", "align": "left"},
    "band": {"bg_color": "#E6ECF3", "top": 1, "bold": True, "align": "left"},
    "check": {"bg_color": "#FFF3CD", "top": 1, "bold": True},
    "prose": {"text_wrap": True, "valign": "top"},
    "review": {"text_wrap": True, "valign": "top", "top": 1, "left": 1, "right": 1},
    "typed": {"num_format": "@"},  # So that "10/10" is no date, and "=)" no formula.
}


def _block(book: Book, sheet: Any, row: int, number: int, review: Review, say: dict) -> int:
    """Write a review at `row`, and return the next row.

    The text's own row holds no quad, so that deleting a quad's row never takes the text along.
    """
    lines = sum(len(line) // (COLUMNS["text"] - 6) + 1 for line in review.text.split("\n"))
    rows, placer = max(1 + len(review.quads) + _SPARE, lines), Placer(review.text)
    sheet.merge_range(row, _TEXT, row + rows - 1, _TEXT, "", book.styles["review"])
    sheet.write_blank(row, 1, None, book.styles["check"])
    for column in range(2, len(COLUMNS)):
        sheet.write_blank(row, column, None, book.styles["review" if column == _TEXT else "band"])
    first = [number, None, say.get(review.box), Styled(review.text, "review")]
    book.write(sheet, row, first, "band")
    for below in range(row + 1, row + rows):
        book.write(sheet, below, [number], "faint")
    for below, quad in enumerate(review.quads, row + 1):
        aspect, opinion = (x if is_present(x) else None for x in (quad.aspect, quad.opinion))
        labels = book.words.topic(str(quad.topic)), say.get(quad.polarity, quad.polarity)
        cells = [*[None] * (_TEXT + 1), *placer.spell((aspect, opinion)), *labels]
        book.write(sheet, below, cells, "typed")
    return row + rows


def write_sheet(
    path: Path, reviews: Sequence[Review], topics: Iterable[str], language: str
) -> None:
    book = Book(path, Words(language))
    book.file.constant_memory = False  # A merged cell is written before the rows beside it.
    book.styles |= {name: book.file.add_format(style) for name, style in _STYLES.items()}
    say = {key: texts[language] for key, texts in WORDING.items()}
    sheet, listed, guide = (book.file.add_worksheet(say[x]) for x in ("sheet", "topics", "help"))

    names = sorted(map(book.words.topic, topics), key=str.casefold)
    listed.set_column(0, 0, 30, book.styles["typed"])
    for row, name in enumerate([Styled(say["topic"], "heading"), *names]):
        book.write(listed, row, [name])
    guide.set_column(0, 0, 120)
    for row, step in enumerate(say["steps"].splitlines()):
        guide.set_row(row, 2.5 * _LINE)
        book.write(guide, row, [step], "prose")

    for column, width in enumerate(COLUMNS.values()):
        sheet.set_column(column, column, width, book.styles["typed"] if column > _TEXT else None)
    sheet.freeze_panes(1, 0)
    book.write(sheet, 0, [say[key] for key in COLUMNS], "heading")
    row = 1
    for number, review in enumerate(reviews, 1):
        row = _block(book, sheet, row, number, review, say)
    lists = {
        "checked": [say[key] for key in STATES],
        "box": [say[key] for key in BOXES],
        "topic": f"='{listed.name}'!$A$2:$A${len(names) + 1 + _NEW_TOPICS}",
        "polarity": [say[key] for key in POLARITIES],
    }
    for key, source in lists.items():
        rule = {"validate": "list", "source": source, "show_error": key != "topic"}
        column = list(COLUMNS).index(key)
        sheet.data_validation(1, column, row + 1000, column, rule)
    for polarity, style in [(POSITIVE, "better"), (NEGATIVE, "worse")]:
        rule = {"type": "cell", "criteria": "==", "value": f'"{say[polarity]}"'}
        last = len(COLUMNS) - 1
        sheet.conditional_format(1, last, row + 1000, last, rule | {"format": book.styles[style]})
    book.close()
