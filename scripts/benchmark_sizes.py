"""Time each interface on more and more reviews, and on a longer and longer one. Needs Linux."""

import csv
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from asqp.training.commands import run

SCRIPTS = shlex.quote(str(Path(__file__).parent.resolve()))
PIPE = """
import csv, spacy
texts = (row["text"] for row in csv.DictReader(open("in.csv", encoding="utf-8", newline="")))
sum(1 for _ in spacy.load("pt_asqp_ate").pipe(texts))
"""
#: Each case's arguments for Python. Later ones read what earlier ones wrote.
CASES = {
    "nlp.pipe": f"-c {shlex.quote(PIPE)}",
    "asqp analyze, to .jsonl": "-m asqp analyze in.csv -o out.jsonl",
    **{
        f"asqp report, to .{kind}": f"-m asqp report out.jsonl -o out.{kind}"
        for kind in ("csv", "xlsx", "html", "parquet", "json")
    },
    "asqp evaluate --predictions": "-m asqp evaluate out.json --predictions out.json",
}
#: These need the `train` extra, and enough reviews to split.
STEPS = {
    "step convert": f"{SCRIPTS}/data.py convert out.json corpus",
    "step train-classifier": (
        f"{SCRIPTS}/classifier.py train in.csv {SCRIPTS}/../configs/classifier.json classifier "
        "--target rating"
    ),
    "step evaluate-classifier": (
        f"{SCRIPTS}/classifier.py evaluate pt_asqp_ate in.csv labels.json --target rating"
    ),
}
LENGTHS = """
import sys, time, spacy
nlp, prose = spacy.load("pt_asqp_ate"), sys.stdin.read()
nlp("Bom hotel.")
kinds = {"prose": prose, "pairs": "quarto limpo " * 40_000, **{c: c * 400_000 for c in "a!😀"}}
for kind, text in kinds.items():
    times = []
    for length in (400, 4000, 40_000, 400_000):
        start = time.perf_counter()
        nlp(text[:length])
        times.append(f"{length:,} characters {1000 * (time.perf_counter() - start):.0f} ms")
    print(f"{kind}: {', '.join(times)}", flush=True)
"""


def measure(python: str, arguments: str, folder: str) -> str:
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [python, *shlex.split(arguments)]
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {shlex.join(command)}")
    return f"{time.perf_counter() - start:.2f} s, {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def read_rows(table: Path, count: int) -> list[dict[str, str]]:
    """A sample only: a child's peak memory starts at the size of this process."""
    draw = random.Random(0).random
    with table.open(encoding="utf-8", newline="") as file:
        return list(islice((row for row in csv.DictReader(file) if draw() < 0.3), count))


def benchmark(table: Path, sizes: str = "1,10000,100000", python: str = "") -> None:
    """Repeat reviews of the CSV file TABLE, with `text` and `rating`, up to each of --sizes.

    Times include start-up. --python is an environment without torch, for all but the steps.
    """
    rows, python = read_rows(table, 10_000), python or sys.executable
    print(f"asqp --help: {measure(python, '-m asqp --help', '.')}")
    for size in map(int, sizes.split(",")):
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "in.csv").open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(islice(cycle(rows), size))
            for name, arguments in (CASES | (STEPS if size >= 100 else {})).items():
                taken = measure(sys.executable if name in STEPS else python, arguments, folder)
                print(f"{size:,} reviews, {name}: {taken}", flush=True)
    prose = " ".join(row["text"] for row in rows)
    subprocess.run([python, "-c", LENGTHS], input=prose, text=True, check=True)


if __name__ == "__main__":
    run(benchmark)
