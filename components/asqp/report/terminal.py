"""Results in the terminal."""

import re

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from asqp.analysis.record import Record, findings
from asqp.report.findings import Findings, findings_of
from asqp.report.summary import COMPLAINT, NEUTRAL, PRAISE, STATUSES, Summary, side_of

_COLOURS = {PRAISE: "green", COMPLAINT: "red", NEUTRAL: "yellow"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PRIORITIES, _STRENGTHS = 5, 3


def printable(text: str) -> str:
    """The same length, without the characters that would command a terminal."""
    return _CONTROL.sub(" ", text)


def show_record(record: Record) -> None:
    console, text = Console(), Text(printable(record["text"]))
    names = ["topic"] * any(quad["topic"] for quad in record["quads"]) + ["category", "polarity"]
    table = Table("aspect", "opinion", *names, "score", box=None)
    for finding in findings(record):
        aspect, opinion = finding["aspect"], finding["opinion"]
        colour = _COLOURS[side_of(finding["polarity"])] if opinion else ""
        text.stylize("bold underline", aspect["start"], aspect["end"])
        if opinion:
            text.stylize(colour, opinion["start"], opinion["end"])
        cells = (
            *(span.get("text") or "-" for span in (aspect, opinion)),
            *(finding.get(name) or "" for name in names),
            f"{finding['score']:.2f}" if opinion else "",
        )
        table.add_row(*(Text(printable(cell)) for cell in cells), style=colour)
    console.print(text, "", sep="\n")
    if table.rows:
        console.print(table, "", sep="\n")
    facts = record["labels"] if record["status"] == "ok" else {"status": record["status"]}
    known = {name: value for name, value in facts.items() if value is not None}
    console.print(Text(", ".join(f"{name}: {value}" for name, value in known.items())))


def _rows(summary: Summary) -> str:
    counts = ", ".join(f"{summary.statuses[s]:,} {s}" for s in STATUSES if summary.statuses[s])
    total, repeats = summary.statuses.total(), summary.left_out["repeat"]
    line = f"{total:,} row{'s' * (total != 1)}: {counts or 'none'}"
    return f"{line}; {repeats:,} seen before, and counted once" if repeats else line


def _headline(found: Findings) -> str:
    words, total = found.words, found.total
    complaint, praise = (words.percent(share) for share in total.saying[-1, :2] / total.reviews)
    parts = [words["share_with"].format(complaint=complaint, praise=praise)]
    if total.rating is not None:
        rating, scale = words.number(total.rating, 2), words.number(found.reviews.scale)
        parts.append(words["of_average"].format(rating=rating, scale=scale))
    return f"{words.counted('n_reviews', int(total.reviews))}: {', '.join(parts)}"


def _topics(found: Findings, title: str, side: int, costs: dict[int, str]) -> list[Text | Table]:
    words, right = found.words, Column(justify="right", no_wrap=True)
    columns = Column(), right, right.copy(), right.copy(), Column(style="dim")
    table = Table(*columns, box=None, show_header=False)
    for topic, cost in costs.items():
        count = int(found.total.saying[topic, side])
        share, said = count / found.total.reviews, found.phrases.usual(topic, side, 2)
        cells = found.topics[topic], words.counted("n_reviews", count), words.percent(share), cost
        table.add_row(*(Text(printable(cell)) for cell in (*cells, said)))
    return [Text(title, f"bold {_COLOURS[side]}"), table] if costs else []


def show_summary(summary: Summary, language: str) -> None:
    """On standard error, which leaves standard output to a pipe."""
    console, found = Console(stderr=True), findings_of(summary, language)
    console.print(Text(_rows(summary)), soft_wrap=True)
    if found.total.reviews:
        words = found.words
        costs = {
            row.topic: f"{words.number(row.cost, 3)} ±{words.number(row.margin, 3)}"
            if row.cost is not None and row.margin is not None
            else ""
            for row in found.priorities()[:_PRIORITIES]
        }
        order = words["in_cost_order" if found.penalties else "in_share_order"]
        praised = dict.fromkeys(found.strengths()[:_STRENGTHS], "")
        console.print(Text(_headline(found)), soft_wrap=True)
        for part in [
            *_topics(found, f"{words['fix_first']}, {order}", COMPLAINT, costs),
            *_topics(found, words["keep"], PRAISE, praised),
        ]:
            console.print(part)
