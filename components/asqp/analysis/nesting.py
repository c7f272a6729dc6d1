"""Reviews as objects, which may lie in lists within other objects, at any depth."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from asqp.analysis.headings import PARENT, hint
from asqp.analysis.rows import Row, flatten, plain

_AHEAD = 200  # Objects, which show if a list is of reviews or of places.


def _is_review(fields: dict[str, Any]) -> bool:
    hints = (hint(name) for name, value in fields.items() if isinstance(value, str | None))
    return any((found.text or found.box) and not found.has("reply", "owner") for found in hints)


def _names_reviews(name: str) -> bool:
    """As "reviews" and Outscraper's "reviews_data" do."""
    found = hint(name.rpartition(".")[2])
    return found.has("review") and found.only("review", "guest", "date")


def _is_page(value: Any) -> bool:
    """A list of objects within a list, as one for each page or query."""
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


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
        pages = (item if _is_page(item) else [item] for item in items)
        objects = (item for item in chain.from_iterable(pages) if isinstance(item, dict))
        found = (_is_review(flatten(item)) or _lists(item)[0] for item in objects)
        ours = _names_reviews(name) or (inner and not hint(name).has("reply", "other"))
        return ours and any(found)

    lists = {k: v for k, v in fields.items() if isinstance(v, list) and holds_reviews(k, v)}
    return lists, {k: v for k, v in fields.items() if not isinstance(v, list)}


def _unnest(values: Iterable[Any], around: dict[str, Any]) -> Iterator[Row]:
    rest = iter(values)
    first = list(islice(rest, _AHEAD))
    keys = (key for value in first if isinstance(value, dict) for key in _lists(value)[0])
    places = any(map(_names_reviews, keys))
    for value in chain(first, rest):
        if isinstance(value, Row):
            yield value
        elif _is_page(value):
            yield from _unnest(value, around)
        elif isinstance(value, list):
            yield Row({"line": value, **around}, "a record is neither an object nor a string")
        else:
            node = value if isinstance(value, dict) else {"text": value}
            lists, fields = _lists(node)
            # Among places with their reviews, one that has none is not a review itself.
            if not lists and (not places or _is_review({k: v for k, v in fields.items() if v})):
                yield Row(node | around)
            for key, items in lists.items():
                own = fields | ({"key": key} if len(lists) > 1 or " " in key else {}) | around
                yield from _unnest(items, {PARENT + name: cell for name, cell in own.items()})


def rows_of(values: Iterable[Any]) -> Iterator[Row]:
    """The review that each string or object is, or those within it, with their parent's fields.

    A `Row` passes as it is.
    """
    return _unnest((value if isinstance(value, Row) else plain(value) for value in values), {})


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
