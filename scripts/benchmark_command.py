"""Time `asqp analyze` beside `nlp.pipe`, and one review at growing lengths."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import spacy

from asqp.training.commands import run


def command(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "asqp", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def benchmark(table: Path, rows: int = 10_000, formats: str = "jsonl,xlsx,html") -> None:
    """Time --rows reviews from the CSV file TABLE, which has a `text` column."""
    reviews = pd.read_csv(table).sample(frac=1, random_state=0)
    reviews = pd.concat([reviews] * (1 + rows // len(reviews)))[:rows]
    print(f"--help: {min(command('--help') for _ in range(5)):.2f} s")
    print(f"--text: {min(command('analyze', '--text', 'Quarto limpo.') for _ in range(2)):.2f} s")
    nlp, start = spacy.load("pt_asqp_ate"), time.perf_counter()
    sum(1 for _ in nlp.pipe(reviews["text"]))
    library = time.perf_counter() - start
    print(f"nlp.pipe: {rows / library:.0f} reviews/s", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        reviews.to_csv(source := Path(folder, "reviews.csv"), index=False)
        for kind in formats.split(","):
            taken = command("analyze", source, "-o", Path(folder, f"out.{kind}"))
            print(
                f"{kind}: {rows / taken:.0f} reviews/s, {library / taken:.0%} of nlp.pipe",
                flush=True,
            )

    prose = " ".join(reviews["text"][:5000])
    kinds = {"prose": prose, "pairs": "quarto limpo " * 40_000, **{c: c * 400_000 for c in "a!😀"}}
    for kind, text in kinds.items():
        times = []
        for length in (400, 4000, 40_000, 400_000):
            start = time.perf_counter()
            nlp(text[:length])
            times.append(f"{length:,} characters {1000 * (time.perf_counter() - start):.0f} ms")
        print(f"{kind}: {', '.join(times)}", flush=True)


if __name__ == "__main__":
    run(benchmark)
