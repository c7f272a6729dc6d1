"""The report's figures as the workbook's tables. A row's keys name its columns in `words.toml`."""

from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

from asqp.report import figures
from asqp.report.cells import Book, Styled
from asqp.report.figures import FEW_REVIEWS, GRAINS, Period, Priority, ranking, verdict
from asqp.report.findings import Findings
from asqp.report.reviews import Tally
from asqp.report.summary import COMPLAINT, PRAISE, SIDE_NAMES

Row = dict[str, Any]
_ANY = -1
#: The most that the summary shows. The other sheets have them all.
_PLACES, _MONTHS = 50, 12
#: The summary's columns that are drawn as bars too.
_BARS = {"cost": "#F0A090", "share_complaint": "#F6C9BF", "share_praise": "#A9DDD2"}
_BAR = {"type": "data_bar", "min_type": "num", "min_value": 0}


def _share(tally: Tally, topic: int, side: int) -> Styled:
    return Styled(
        float(tally.saying[topic, side] / tally.reviews) if tally.reviews else None, "share"
    )


def _size(tally: Tally) -> Row:
    return {
        "reviews": Styled(int(tally.reviews), "count"),
        "average_rating": Styled(tally.rating, "rating"),
    }


def _saying(tally: Tally, topic: int, side: int) -> Row:
    name = SIDE_NAMES[side]
    return {
        f"with_{name}": Styled(int(tally.saying[topic, side]), "count"),
        f"share_{name}": _share(tally, topic, side),
    }


def _overall(tally: Tally) -> Row:
    return _size(tally) | _saying(tally, _ANY, COMPLAINT) | _saying(tally, _ANY, PRAISE)


def _cost(row: Priority | None) -> Row:
    styles = {"penalty": "rating", "cost": "cost", "margin": "cost"}
    return {key: Styled(row and getattr(row, key), style) for key, style in styles.items()}


def _verdict(found: Findings, ours: Tally, theirs: Tally, topic: int, side: int) -> Styled | str:
    if result := verdict(ours, theirs, topic, side):
        return Styled(found.words[result], result)
    return found.words["few" if min(ours.reviews, theirs.reviews) < FEW_REVIEWS else "alike"]


def _topics(found: Findings) -> list[tuple[int, str]]:
    return [(_ANY, found.words["any_topic"]), *enumerate(found.topics)]


def _places(found: Findings) -> Iterator[tuple[str, Tally, Tally, list[Priority]]]:
    """Each place, the largest first, with its tally, that of the rest, and its ranking."""
    reviews = found.reviews
    if len(reviews.places) > 1:
        tallies = reviews.by_place()
        for place in (-tallies.reviews).argsort(kind="stable").tolist():
            name, tally = reviews.places[place] or found.words["no_place"], tallies.of(place)
            if tally.reviews:
                ranked = ranking(reviews.topics, tally, found.penalties.get(place))
                yield name, tally, found.total.less(tally), ranked


def comparison(found: Findings) -> Iterator[Row]:
    for name, tally, rest, ranked in _places(found):
        ranks = {row.topic: (rank, row) for rank, row in enumerate(ranked, 1)}
        order = {topic: rank for rank, topic in enumerate([_ANY, *ranks])}
        for topic, title in sorted(_topics(found), key=lambda item: order.get(item[0], len(order))):
            if tally.reviews < FEW_REVIEWS and topic != _ANY and not tally.saying[topic].any():
                continue
            rank, priority = ranks.get(topic, (None, None))
            yield {
                "place": name,
                "topic": title,
                "rank": Styled(rank, "count"),
                **_size(tally),
                **_saying(tally, topic, COMPLAINT),
                "rest_complaint": _share(rest, topic, COMPLAINT),
                "against_rest": _verdict(found, tally, rest, topic, COMPLAINT),
                **_cost(priority),
                **_saying(tally, topic, PRAISE),
                "rest_praise": _share(rest, topic, PRAISE),
                "praise_against_rest": _verdict(found, tally, rest, topic, PRAISE),
            }


def _period(found: Findings, period: Period, months: int) -> str:
    name = found.words.period(period.start, months)
    return f"{name} ({found.words['partial']})" if period.partial else name


def trend(found: Findings) -> Iterator[Row]:
    for grain, months in GRAINS.items():
        for period in figures.periods(found.reviews, months):
            for topic, title in _topics(found):
                row = {
                    "grain": found.words[grain],
                    "period": _period(found, period, months),
                    "start": period.start,
                    "topic": title,
                    **_size(period.tally),
                }
                for side in (COMPLAINT, PRAISE):
                    moved = _verdict(found, period.tally, period.before, topic, side)
                    row |= _saying(period.tally, topic, side) | {f"{SIDE_NAMES[side]}_since": moved}
                yield row


def aspects(found: Findings) -> Iterator[Row]:
    words, phrases = found.words, found.phrases
    for (topic, side), numbers in sorted(phrases.aspects_of.items()):
        for number in numbers:
            said = [
                f"{phrase.name or words['no_opinion']} ({words.number(phrase.reviews)})"
                for phrase in phrases.phrases_of[number][:8]
            ]
            yield {
                "topic": found.topics[topic],
                "side": words[SIDE_NAMES[side]],
                "aspect": phrases.aspects[number].name or words["no_aspect"],
                "reviews": Styled(phrases.aspects[number].reviews, "count"),
                "usual_words": ", ".join(said),
            }


def _priorities(found: Findings) -> Iterator[Row]:
    for row in found.priorities():
        yield {
            "topic": found.topics[row.topic],
            **_saying(found.total, row.topic, COMPLAINT),
            **(_cost(row) if row.cost is not None else {}),
            "usual_words": found.phrases.usual(row.topic, COMPLAINT, 3),
        }


def _strengths(found: Findings) -> Iterator[Row]:
    for topic in found.strengths():
        said = {"usual_words": found.phrases.usual(topic, PRAISE, 4)}
        yield {"topic": found.topics[topic]} | _saying(found.total, topic, PRAISE) | said


def _league(found: Findings) -> Iterator[Row]:
    for name, tally, rest, ranked in islice(_places(found), _PLACES):
        verdicts = [verdict(tally, rest, topic, COMPLAINT) for topic in range(len(found.topics))]
        pairs, stands_out = list(zip(found.topics, verdicts, strict=True)), []
        for kind in ("worse", "better"):
            if titles := [title for title, result in pairs if result == kind]:
                stands_out.append(f"{found.words[kind]}: {', '.join(titles)}.")
        is_few = tally.reviews < FEW_REVIEWS
        first = found.topics[ranked[0].topic] if ranked and not is_few else None
        yield {
            "place": name,
            **_size(tally),
            **_saying(tally, _ANY, COMPLAINT),
            "first_fix": first,
            "against_rest": " ".join(stands_out) or found.words["few" if is_few else "alike"],
        }


def _changes(found: Findings) -> Iterator[Row]:
    for months in GRAINS.values():
        for period, topic, side, moved in figures.changes(figures.periods(found.reviews, months)):
            yield {
                "topic": found.topics[topic],
                "period": _period(found, period, months),
                "side": found.words[SIDE_NAMES[side]],
                "before": _share(period.before, topic, side),
                "now": _share(period.tally, topic, side),
                "result": Styled(found.words[moved], moved),
            }


def write_summary(book: Book, found: Findings) -> None:
    words, lines = found.words, count()
    sheet = book.file.add_worksheet(words["summary"])
    sheet.set_column(0, 0, 34)
    sheet.set_column(1, 6, 19)
    sheet.set_column(7, 7, 50)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_paper(9)  # A4
    sheet.fit_to_pages(1, 0)

    def line(cells: list[Any], style: str | None = None, height: int | None = None) -> int:
        row = next(lines)
        sheet.set_row(row, height)
        book.write(sheet, row, cells, style)
        return row

    def section(
        title: str, about: str | None, table: Iterable[Row], style: str = "section"
    ) -> None:
        if rows := list(table):
            line([words[title]], style)
            if about:
                line([about], "note")
            top = line([words[key] for key in rows[0]], "heading", 32)
            for row in rows:
                line([*row.values()])
            for column, key in enumerate(rows[0]):
                if key in _BARS and len(rows) > 1:
                    bars = _BAR | {"bar_color": _BARS[key]}
                    sheet.conditional_format(top + 1, column, top + len(rows), column, bars)
            line([])

    months = figures.periods(found.reviews, 1)[-_MONTHS:]
    scope = words["every_place" if len(found.reviews.places) > 1 else "all_reviews"]
    section("title", None, [{"place": scope} | _overall(found.total)], "title")
    section("fix_first", found.basis(), _priorities(found))
    section("what_moved", words["moved_about"], _changes(found))
    latest = ({"month": _period(found, p, 1)} | _overall(p.tally) for p in months)
    section("last_months_title", words["more_periods"], latest)
    section("places_title", words["more_places"].format(count=_PLACES), _league(found))
    section("keep", words["keep_about"], _strengths(found))
    line([words["method"]], "section")
    for note in found.notes():
        for sentence in note.replace(". ", ".\n").splitlines():
            line([sentence], "note")
