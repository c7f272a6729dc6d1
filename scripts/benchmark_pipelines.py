"""Time the shipped model beside its peers, in turns, each in a process of its own.

It needs pt_core_news_md.
"""

import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pandas as pd
from joblib import cpu_count
from spacy.cli.init_config import init_config
from spacy.util import load_model_from_config

from asqp.training.commands import run
from asqp.training.corpus import read_docs, read_reviews, to_example

#: For each line of texts that it is sent, it answers with the CPU time that they took.
WORKER = """
import json, sys, time, spacy
nlp = spacy.load(sys.argv[1])
for line in sys.stdin:
    singly, texts = json.loads(line)
    start = time.process_time()
    sum(1 for _ in (map(nlp, texts) if singly else nlp.pipe(texts)))
    print(time.process_time() - start, flush=True)
"""
OURS, SINGLY = "pt_asqp_ate", "one short comment at a time"


class Contestant:
    """A pipeline in `processes` processes, which share the texts between them."""

    def __init__(self, python: str, model: str, processes: int = 1) -> None:
        command, pipe = [python, "-c", WORKER, model], subprocess.PIPE
        self.workers = [
            subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
            for _ in range(processes)
        ]
        self.start_up = self.time(["O quarto era limpo."] * processes)[0]

    def time(self, texts: list[str], singly: bool = False) -> tuple[float, float]:
        """Wall and CPU seconds."""
        workers, start = self.workers[: 1 if singly else None], time.perf_counter()
        for i, worker in enumerate(workers):
            print(json.dumps([singly, texts[i :: len(workers)]]), file=worker.stdin)
        cpu = sum(float(worker.stdout.readline()) for worker in workers if worker.stdout)
        return time.perf_counter() - start, cpu


def save_stock(corpus: Path, encoder: str, folder: Path) -> str:
    """`spacy init config`'s NER, over `encoder` or a CNN. Untrained weights are no faster."""
    config = init_config(lang="pt", pipeline=["ner"], gpu=bool(encoder))
    if encoder:
        config["components"]["transformer"]["model"]["name"] = encoder
    nlp = load_model_from_config(config, auto_fill=True)
    examples = list(map(to_example, read_docs(nlp, [corpus / "asqp_ate/dev.spacy"])))
    nlp.initialize(lambda: examples)
    nlp.to_disk(folder)
    return str(folder)


def processor() -> str:
    info = Path("/proc/cpuinfo").read_text() if os.path.exists("/proc/cpuinfo") else ""
    fields = re.findall(r"(model name|cpu family|model)\s*: (.*)", info)[:3]
    flags = sorted(set(re.findall(r"\b(?:avx2|avx512f|avx512_vnni|avx_vnni|asimddp)\b", info)))
    names = ", ".join(f"{key} {value}" for key, value in fields) or platform.processor()
    return f"{cpu_count()} cores; {names}; {' '.join(flags)}"


def benchmark(
    corpus: Path,
    python: str = "",
    rounds: int = 5,
    full: str = "",
    encoder: str = "",
    other: str = "",
) -> None:
    """Time on the dev and test texts in the folder CORPUS, and print the medians of --rounds.

    spaCy imports torch wherever it is installed, so name as --python an environment with just
    `pip install .` and pt_core_news_md. --full adds a pipeline that `all` built, --encoder spaCy's
    stock transformer over it, and --other the Python of another release of this package.
    """
    python, cores = python or sys.executable, cpu_count()
    long, mixed = (
        [r.text for r in read_reviews(corpus / name / "dev.spacy", corpus / name / "test.spacy")]
        for name in ("asqp_ate", "complete")
    )
    short = [text for text in mixed if len(text) < 120]
    loads = {"hotel reviews": long * 2, "short comments": short, SINGLY: short[:200]}
    with tempfile.TemporaryDirectory() as folder:
        peers = {"stock CNN ner": save_stock(corpus, "", Path(folder, "cnn"))}
        contestants = {OURS: Contestant(python, OURS)}
        for name, model in (peers | {"pt_core_news_md": "pt_core_news_md"}).items():
            contestants[name] = Contestant(python, model)
            contestants[f"{name}, {cores} processes"] = Contestant(python, model, cores)
        if other:
            contestants["other release"] = Contestant(other, OURS)
        if full:
            contestants["full"] = Contestant(python, full)
        if encoder:
            stock = save_stock(corpus, encoder, Path(folder, "transformer"))
            contestants["stock transformer + ner"] = Contestant(sys.executable, stock)

    print(processor())
    print(*(f"{name}: {x.start_up:.2f} s to start" for name, x in contestants.items()), sep="\n")
    for load, texts in loads.items():
        times = defaultdict(list)
        for _ in range(rounds):
            for name, contestant in contestants.items():
                times[name].append(contestant.time(texts, load == SINGLY))
        rows = {}
        for name, pairs in times.items():
            wall, cpu = map(statistics.median, zip(*pairs, strict=True))
            ratios = (theirs[0] / ours[0] for theirs, ours in zip(pairs, times[OURS], strict=True))
            rows[name] = len(texts) / wall, 1000 * cpu / len(texts), statistics.median(ratios)
        table = pd.DataFrame(rows, ["texts/s", "CPU ms each", "ours is faster by"]).T
        size = statistics.mean(map(len, texts))
        print(f"\n{load}: {len(texts)} of {size:.0f} characters\n{table.round(2)}", flush=True)


if __name__ == "__main__":
    run(benchmark)
