"""The `asqp` command. Each subcommand imports its own work, so that `--help` is instant."""

import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from asqp.errors import InputError, run_app

app = typer.Typer(
    help="Find what Portuguese tourism reviews praise and criticise.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class Wording(StrEnum):
    PT = "pt"
    EN = "en"


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


Model = Annotated[str, Option(help="A pipeline's package name or folder.")]
Language = Annotated[
    Wording, Option(help="Of the report and workbook; it sets CSV's separator too.")
]
DateColumn = Annotated[str | None, Option(help="For the trend. Found by its usual names.")]
GroupColumn = Annotated[str | None, Option(help="To compare by, such as the hotel.")]
RatingColumn = Annotated[str | None, Option(help="The guest's own score.")]
Order = Annotated[DateOrder | None, Option(help="How to read 01/02/2025, if no date settles it.")]
_OUTPUT = "Ends in .xlsx, .html, .csv, .jsonl, .parquet or .json (the ASQP-PT layout)."


@app.command()
def analyze(
    files: Annotated[
        list[Path] | None,
        Argument(help="CSV, TSV, XLSX, JSON, JSON Lines, Parquet or text; - is standard input."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help=f"{_OUTPUT} Default: JSON Lines in a pipe.")
    ] = None,
    text: Annotated[str | None, Option(help="Analyse this one review.")] = None,
    text_column: Annotated[
        list[str] | None, Option(help="A column to analyse. Repeatable.")
    ] = None,
    input_format: Annotated[
        str | None, Option(help="In place of the file's ending. Standard input is txt by default.")
    ] = None,
    model: Model = "pt_asqp_ate",
    language: Language = Wording.PT,
    date_column: DateColumn = None,
    group_column: GroupColumn = None,
    rating_column: RatingColumn = None,
    date_order: Order = None,
    jobs: Annotated[int, Option(min=0, help="Processes; 0 is one for each core.")] = 1,
    cluster: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
) -> None:
    """Analyse reviews. Run the same command again to resume a run that was stopped."""
    if text is not None and files:
        raise InputError("Give files or --text, not both.")
    if text is None and not files and sys.stdin.isatty():
        raise InputError('Give a file, or --text "...". See `asqp analyze --help`.')
    from asqp.analysis.batch import analyze_batch
    from asqp.analysis.facts import Choices
    from asqp.analysis.record import Entry, Part, no_facts
    from asqp.jobs import analyze as running
    from asqp.report.layout import Layout
    from asqp.report.terminal import show_record, show_summary
    from asqp.tables.readers import STANDARD_STREAM

    layout = Layout(language, date_column, group_column, date_order)
    choices = Choices(text_column or (), date_column, group_column, rating_column, date_order)
    inputs = [] if text is not None else files or [STANDARD_STREAM]
    job = running.Job(inputs, model, choices, input_format, jobs, cluster)
    tasks = (
        job.tasks() if text is None else [Entry({"row": 1}, [Part("text", text)], {}, no_facts())]
    )
    if text is not None and output is None:
        show_record(*analyze_batch(model, list(tasks)))
    else:
        show_summary(running.analyze(job, tasks, output or STANDARD_STREAM, layout), language)


@app.command()
def report(
    results: Annotated[list[Path], Argument(help="The .jsonl or .parquet of `asqp analyze`.")],
    output: Annotated[Path, Option("--output", "-o", help=_OUTPUT)],
    language: Language = Wording.PT,
    date_column: DateColumn = None,
    group_column: GroupColumn = None,
    rating_column: RatingColumn = None,
    date_order: Order = None,
) -> None:
    """Make the HTML report, or any other output, from saved results."""
    from asqp.analysis.facts import Choices
    from asqp.jobs.output import check_output, write_output
    from asqp.report.layout import Layout
    from asqp.report.terminal import show_summary
    from asqp.tables.results import Results

    check_output(output, results)
    layout = Layout(language, date_column, group_column, date_order)
    choices = Choices((), date_column, group_column, rating_column, date_order)
    show_summary(write_output(Results(results, choices), output, layout), language)


@app.command()
def evaluate(
    gold: Annotated[Path, Argument(help="ASQP-PT or OpeNER JSON, or one of the task's CSVs.")],
    model: Model = "pt_asqp_ate",
    predictions: Annotated[Path | None, Option(help="Score this file, not a model.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="All scores and errors, as JSON.")
    ] = None,
) -> None:
    """Score ATE, OTE, ACD and ASQP against gold, and list the errors by kind."""
    from asqp.jobs.grading import grade

    grade(gold, model, predictions, output)


@app.command()
def search(
    table: Annotated[Path, Argument(help="A table of texts and labels.")],
    output: Annotated[Path, Option("--output", "-o", help="For the trials, plots and model.")],
    target: Annotated[list[str], Option(help="A label column, or NAME=COLUMN. Repeatable.")],
    text_column: Annotated[str | None, Option(help="Found by its usual names.")] = None,
    title_column: Annotated[str | None, Option(help="Is read as the text's first line.")] = None,
    group_column: Annotated[str | None, Option(help="A group stays in one fold.")] = None,
    lang: Annotated[str, Option(help="spaCy's code for the texts' language.")] = "pt",
    method: Annotated[str, Option(help="stacked, or svm for the paper's plain SVM.")] = "stacked",
    prune: Annotated[bool, Option(help="--no-prune runs the paper's whole grid.")] = True,
    sample: Annotated[int, Option(min=1, help="The most rows to search on.")] = 20_000,
    jobs: Annotated[int, Option(min=0, help="Processes; 0 is one for each core.")] = 0,
) -> None:
    """Search n-gram features for a document classifier, and train it. Run it again to resume."""
    try:
        from asqp.training.classifier.dataset import read_dataset
        from asqp.training.classifier.steps import search_table
    except ModuleNotFoundError as error:
        raise InputError(f"The search needs the package's `train` extra: {error}.") from error

    data = read_dataset(table, target, text_column, title_column, group_column)
    search_table(data, output, lang, method, prune, sample, jobs or -1)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has emoji.
    run_app(app)
