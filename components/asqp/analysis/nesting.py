"""Reviews as objects, which may lie in lists within other objects, at any depth."""

from collections.abc import Iterator, Mapping
from typing import Any

from asqp.analysis.headings import PARENT, hint
from asqp.analysis.rows import Row, flatten, plain


def _is_review(fields: dict[str, Any]) -> bool:
    hints = (hint(name) for name, value in fields.items() if isinstance(value, str | None))
    return any((found.text or found.box) and not found.has("reply", "owner") for found in hints)


def _names_reviews(name: str) -> bool:
    """As "reviews" and Outscraper's "reviews_data" do."""
    found = hint(name.rpartition(".")[2])
    return found.has("review") and found.only("review", "guest", "date")


def _by_id(value: Any) -> Any:
    """An object of objects as a list, with each key as an id."""
    if isinstance(value, dict) and value and all(isinstance(v, dict) for v in value.values()):
        return [{"id": key, **item} for key, item in value.items()]
    return value


def _lists(node: dict[str, Any]) -> tuple[dict[str, list], dict[str, Any]]:
    """The lists of reviews within an object, and its other fields."""
    if not any(isinstance(value, dict | list) for value in node.values()):
        return {}, node
    fields = flatten({k: _by_id(v) if _names_reviews(k) else v for k, v in node.items()})
    inner = not _is_review(fields)  # A review's own lists are its photos, replies and the like.

    def holds_reviews(name: str, items: list) -> bool:
        if inner and (_names_reviews(name) or hint(name).text == 2):
            return all(isinstance(item, dict | str | None) for item in items)
        objects = (item for item in items if isinstance(item, dict))
        found = (_is_review(flatten(item)) or _lists(item)[0] for item in objects)
        return (inner or _names_reviews(name)) and any(found)

    lists = {k: v for k, v in fields.items() if isinstance(v, list) and holds_reviews(k, v)}
    return lists, {k: v for k, v in fields.items() if not isinstance(v, list)}


def _unnest(value: Any, around: dict[str, Any]) -> Iterator[Row]:
    if isinstance(value, list):
        yield Row({"line": value, **around}, "a record is neither an object nor a string")
        return
    node = value if isinstance(value, dict) else {"text": value}
    lists, fields = _lists(node)
    if not lists:
        yield Row(node | around)
    for key, items in lists.items():
        own = fields | ({"key": key} if len(lists) > 1 or " " in key else {}) | around
        parent = {PARENT + name: cell for name, cell in own.items()}
        for item in items:
            yield from _unnest(item, parent)


def rows_of(value: Any) -> Iterator[Row]:
    """The review that a string or an object is, or those within it, with their parent's fields."""
    return _unnest(plain(value), {})


def items_of(document: Any) -> list[Any]:
    """The records of a whole JSON document, in any of the shapes that pandas writes too."""
    if not isinstance(document, Mapping):
        return document if isinstance(document, list) else [document]
    if document.keys() >= {"columns", "data"}:
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    columns = [dict(enumerate(v)) if isinstance(v, list) else v for v in document.values()]
    if (
        any(hint(name).text or hint(name).box for name in document)
        and all(isinstance(c, dict) and c.keys() == columns[0].keys() for c in columns)
        and not any(isinstance(cell, dict | list) for c in columns for cell in c.values())
        and not any(hint(str(key)).known for key in columns[0])
    ):
        return [{n: c[key] for n, c in zip(document, columns, strict=True)} for key in columns[0]]
    if _lists(dict(document))[0] and _by_id(document) is document:
        return [document]
    lists = [value for value in document.values() if isinstance(value, list) and value]
    if len(lists) == 1 and not _is_review(dict(document)):
        return lists[0]
    found = _by_id(document)
    return found if isinstance(found, list) else [found]
