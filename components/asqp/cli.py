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


class Scheme(StrEnum):
    COMPLETE = "complete"
    SHARED_TASK = "asqp-pt"


Model = Annotated[str, Option(help="A pipeline's package name or folder.")]
Language = Annotated[
    Wording, Option(help="Of the report and workbook; it sets CSV's separator too.")
]
DateColumn = Annotated[str | None, Option(help="The review's date, or none.")]
GroupColumn = Annotated[str | None, Option(help="To compare by, such as the hotel, or none.")]
RatingColumn = Annotated[str | None, Option(help="The guest's own score, or none.")]
Order = Annotated[DateOrder | None, Option(help="How to read 01/02/2025, if no date settles it.")]
Scale = Annotated[int | None, Option(min=1, help="The best score, if no rating shows it.")]
_OUTPUT = "Ends in .xlsx, .html, .csv, .jsonl, .parquet or .json (the ASQP-PT layout). Repeatable."


@app.command()
def analyze(
    files: Annotated[
        list[Path] | None,
        Argument(help="CSV, a workbook, JSON, JSON Lines, Parquet or text; - is standard input."),
    ] = None,
    output: Annotated[
        list[Path] | None,
        Option("--output", "-o", help=f"{_OUTPUT} Default: JSON Lines in a pipe."),
    ] = None,
    text: Annotated[str | None, Option(help="Analyse this one review.")] = None,
    text_column: Annotated[
        list[str] | None, Option(help="A column to analyse, by name or number. Repeatable.")
    ] = None,
    input_format: Annotated[
        str | None, Option(help="In place of the file's ending. Standard input is txt by default.")
    ] = None,
    model: Model = "pt_asqp_ate",
    scheme: Annotated[
        Scheme | None, Option(help="Every opinion, or the shared task's. Default: the model's.")
    ] = None,
    language: Language = Wording.PT,
    date_column: DateColumn = None,
    group_column: GroupColumn = None,
    rating_column: RatingColumn = None,
    date_order: Order = None,
    rating_scale: Scale = None,
    jobs: Annotated[int, Option(min=0, help="Processes; 0 is one for each core.")] = 1,
    cluster: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
) -> None:
    """Analyse reviews. Run the same command again to resume a run that was stopped."""
    if text is not None and files:
        raise InputError("Give files or --text, not both.")
    if text is None and not files and sys.stdin.isatty():
        raise InputError('Give a file, or --text "...". See `asqp analyze --help`.')
    from asqp.analysis.facts import Choices
    from asqp.analysis.layout import text_entries
    from asqp.jobs import analyze as running
    from asqp.jobs.output import check_outputs
    from asqp.jobs.workers import Job
    from asqp.report.terminal import show_record, show_summary
    from asqp.tables.inputs import Inputs
    from asqp.tables.readers import STANDARD_STREAM

    paths = [] if text is not None else files or [STANDARD_STREAM]
    outputs = [] if output == [STANDARD_STREAM] else list(dict.fromkeys(output or ()))
    check_outputs(outputs, paths)
    job = Job(model, scheme and scheme.value, jobs, cluster)
    choices = Choices(
        text_column or (), date_column, group_column, rating_column, date_order, rating_scale
    )
    entries = (
        Inputs(paths, choices, input_format, running.tell) if text is None else text_entries(text)
    )
    if text is not None and not output:
        ((record,),) = job.run([list(entries)])
        show_record(record)
    else:
        show_summary(running.analyze(job, entries, outputs, language), language)


@app.command()
def report(
    results: Annotated[list[Path], Argument(help="The .jsonl or .parquet of `asqp analyze`.")],
    output: Annotated[list[Path], Option("--output", "-o", help=_OUTPUT)],
    language: Language = Wording.PT,
    date_column: DateColumn = None,
    group_column: GroupColumn = None,
    rating_column: RatingColumn = None,
    date_order: Order = None,
    rating_scale: Scale = None,
    model: Annotated[
        str, Option(help="Analyses the texts again for .json, if they are in the complete scheme.")
    ] = "pt_asqp_ate",
) -> None:
    """Make the HTML report, or any other output, from saved results."""
    from asqp.analysis.facts import Choices
    from asqp.jobs import analyze as running
    from asqp.jobs.output import check_outputs
    from asqp.jobs.workers import Job
    from asqp.report.terminal import show_summary
    from asqp.tables.results import Results

    check_outputs(output, results)
    choices = Choices((), date_column, group_column, rating_column, date_order, rating_scale)
    records = Results(results, choices, running.tell)
    show_summary(running.report(Job(model), records, output, language), language)


@app.command()
def label(
    files: Annotated[list[Path], Argument(help="Reviews, as for `asqp analyze`.")],
    output: Annotated[Path, Option("--output", "-o", help="A new .xlsx file.")],
    count: Annotated[int, Option(min=1, max=2000, help="The number of texts.")] = 200,
    containing: Annotated[
        list[str] | None,
        Option(help="Half the texts have a word that starts so: for a new topic. Repeatable."),
    ] = None,
    skip: Annotated[
        list[Path] | None, Option(help="An earlier sheet, whose texts are left out. Repeatable.")
    ] = None,
    text_column: Annotated[
        list[str] | None, Option(help="A column to read, by name or number. Repeatable.")
    ] = None,
    input_format: Annotated[str | None, Option(help="In place of the file's ending.")] = None,
    model: Model = "pt_asqp_ate",
    language: Annotated[Wording, Option(help="Of the sheet's headings and lists.")] = Wording.PT,
) -> None:
    """Write a sheet of the reviews that the model is least sure of, for a person to correct."""
    from asqp.adapting import commands
    from asqp.analysis.facts import Choices
    from asqp.jobs.analyze import tell
    from asqp.tables.inputs import Inputs

    commands.check_sheet(output, files)
    entries = Inputs(files, Choices(text_column or (), "none", "none", "none"), input_format, tell)
    commands.label(entries, output, model, count, containing or (), skip or (), language, tell)


@app.command()
def adapt(
    sheets: Annotated[list[Path], Argument(help="Corrected sheets of `asqp label`.")],
    output: Annotated[Path, Option("--output", "-o", help="A new folder, for the model.")],
    cue: Annotated[
        list[str] | None,
        Option(help="TOPIC=word,word: more starts of words that signal a new topic. Repeatable."),
    ] = None,
    model: Model = "pt_asqp_ate",
) -> None:
    """Teach a copy of the model the corrections in sheets, new topics included."""
    from asqp.adapting import commands
    from asqp.report.terminal import printable

    commands.adapt(
        sheets, output, model, cue or (), lambda line: print(printable(line), flush=True)
    )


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
