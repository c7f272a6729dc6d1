"""Results in the terminal."""

import re

from rich.console import Console
from rich.table import Table
from rich.text import Text

from asqp.analysis.record import Record, findings
from asqp.schema import NEGATIVE, NEUTRAL, POSITIVE
from asqp.tables.summary import STATUSES, Summary, tone

_COLOURS = {POSITIVE: "green", NEGATIVE: "red", NEUTRAL: "yellow"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The same length, without the characters that would command a terminal."""
    return _CONTROL.sub(" ", text)


def show_record(record: Record) -> None:
    console, text = Console(), Text(printable(record["text"]))
    table = Table("aspect", "opinion", "category", "polarity", "score", box=None)
    for finding in findings(record):
        aspect, opinion = finding["aspect"], finding["opinion"]
        colour = _COLOURS[tone(finding.get("polarity", ""))]
        text.stylize("bold underline", aspect["start"], aspect["end"])
        if opinion:
            text.stylize(colour, opinion["start"], opinion["end"])
        score = f"{finding['score']:.2f}" if opinion else ""
        cells = (
            aspect["text"],
            opinion.get("text", ""),
            finding["category"],
            finding.get("polarity", ""),
            score,
        )
        table.add_row(*(Text(printable(cell)) for cell in cells), style=colour if opinion else "")
    console.print(text, "", sep="\n")
    if table.rows:
        console.print(table, "", sep="\n")
    facts = record["labels"] if record["status"] == "ok" else {"status": record["status"]}
    console.print(Text(", ".join(f"{name}: {value}" for name, value in facts.items())))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def show_summary(summary: Summary) -> None:
    """On standard error, which leaves standard output to a pipe."""
    counts = ", ".join(f"{summary.statuses[s]:,} {s}" for s in STATUSES if summary.statuses[s])
    praises, complaints = summary.total[POSITIVE], summary.total[NEGATIVE]
    lines = [
        Text(f"{_counted(summary.statuses.total(), 'row')}: {counts or 'none'}"),
        Text(f"{_counted(praises, 'praise')}, {_counted(complaints, 'complaint')}"),
    ]
    for title, side in [("Most praised", POSITIVE), ("Most criticised", NEGATIVE)]:
        if terms := [f"{term} ({tally[side]:,})" for term, tally in summary.ranked_terms(side, 5)]:
            lines.append(Text.assemble((f"{title}: ", _COLOURS[side]), printable(", ".join(terms))))
    lines += [Text(printable(note)) for note in summary.notes]
    Console(stderr=True, soft_wrap=True).print(*lines, sep="\n")
