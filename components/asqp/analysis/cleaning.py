"""A guest's own words, out of a cell as sites and exporters leave it."""

import html
import json
import re
from typing import Any

_NOTHING = {
    *(
        "null",
        "NULL",
        "None",
        "nan",
        "NaN",
        "NaT",
        "undefined",
        "N/A",
        "n/a",
        "#N/A",
        "#N/D",
        r"\N",
    ),
    # What Booking writes in a box that was left empty.
    *("No Negative", "No Positive", "There are no comments available for this review"),
    *("Não há comentários disponíveis para esta avaliação", "Este hóspede não deixou comentários."),
}
_ATTRIBUTES = r"(?:\s+[\w-]+=[^<>]{0,500})?\s*/?>"
_BREAK = re.compile(rf"(?i)</?(?:br|p|div|li|[uo]l|h[1-6]){_ATTRIBUTES}|(?-i:(?:\\r)?\\n)")
_STYLE = re.compile(rf"(?i)</?(?:[abiuq]|em|strong|span|font){_ATTRIBUTES}")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,10};)")
_GOOGLE = re.compile(
    r"(?i)\((?:translated by|tradu\w+ (?:pelo|por|par|da)|(?:von google )?übersetzt(?: von)?)"
    r"(?: google)?\)"
)
_ORIGINAL = re.compile(r"(?i)\((?:original|originale|texto original|avis d'origine)\)")


def as_text(cell: Any) -> str:
    """The cell as a string, which is empty for an exporter's word for nothing."""
    if not isinstance(cell, str):
        return "" if cell is None else json.dumps(cell, ensure_ascii=False)
    return "" if len(cell) < 60 and cell.strip() in _NOTHING else cell


def as_name(cell: Any) -> str | None:
    """An id or a name on one line. 7.0 is 7, as pandas makes floats of a column with gaps."""
    whole = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
    return " ".join(without_markup(as_text(whole)).split()) or None


def without_markup(text: str) -> str:
    """HTML's entities and its tags for layout go. Any other "<" or "&" is the guest's."""
    decoded = _ENTITY.sub(lambda match: html.unescape(f"&{match[1]}"), text)
    cleaned = _STYLE.sub("", _BREAK.sub("\n", decoded))
    return cleaned if cleaned == decoded else cleaned.strip()


def own_words(cell: Any) -> tuple[str, str | None]:
    """The guest's words, and Google's translation if that was glued before or after them."""
    text = without_markup(as_text(cell))
    before, *after = _GOOGLE.split(text, maxsplit=1)
    if not after:
        return text, None
    translation, *original = _ORIGINAL.split(after[0], maxsplit=1)
    words = "\n".join(filter(None, map(str.strip, [before, *original])))
    return (words, translation.strip()) if words else (translation.strip(), None)
