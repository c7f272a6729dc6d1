"""The figures and the picture of docs/report.md. The browser's need Chromium and Playwright."""

import os
import random
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from asqp.analysis.record import Record
from asqp.report.figures import Priority
from asqp.report.findings import Findings
from asqp.report.html import write_html
from asqp.report.summary import Summary, is_counted
from asqp.tables.results import Results
from asqp.training.commands import run

#: Sets the address, and gives the seconds until the page has drawn it.
_FOLLOW = """async (hash) => {
  const start = performance.now();
  history.replaceState(null, "", hash);
  await follow();
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return (performance.now() - start) / 1000;
}"""
#: What is timed, as the script's expression for its address.
_STEPS = {
    "filter by place": "address({place: 0})",
    "filter by rating": "address({rating: 3})",
    "filter by period": "address({period: periodOf(0, 999)})",
    "clear the filters": "address({})",
    "open a topic": "document.querySelector('.priority h3 a').hash",
    "first search": "address({}, {search: 'chuveiro frio'})",
    "next search": "address({}, {search: 'barulho'})",
}


def _summary(records: Iterable[Record]) -> Summary:
    summary = Summary()
    summary.add(records)
    return summary


def _ranking(records: list[Record]) -> dict[str, Priority]:
    found = Findings(_summary(records), "en")
    return {found.topics[row.topic]: row for row in found.priorities()}


def _agreement(one: dict[str, Priority], other: dict[str, Priority]) -> list[float]:
    shared = [topic for topic in one if topic in other]
    ranks = [list(other).index(topic) for topic in shared]
    costs = np.array([[(half[t].cost, half[t].margin) for t in shared] for half in (one, other)])
    within = np.abs(costs[0, :, 0] - costs[1, :, 0]) <= np.hypot(*costs[:, :, 1])
    return [
        np.corrcoef(range(len(shared)), np.argsort(np.argsort(ranks)))[0, 1],
        list(one)[0] == list(other)[0],
        len(set(list(one)[:5]) & set(list(other)[:5])),
        within.mean(),
    ]


def halves(results: list[Path], splits: int = 20) -> None:
    """How far the rankings of two random halves of each file's reviews agree."""
    print("| results | reviews | rank correlation | same first | shared of 5 | within margins |")
    for path in results:
        records, scores = list(filter(is_counted, Results([path]))), []
        for seed in range(splits):
            random.Random(seed).shuffle(records)
            scores.append(_agreement(_ranking(records[::2]), _ranking(records[1::2])))
        correlation, first, five, within = np.mean(scores, axis=0)
        figures = f"{correlation:.2f} | {first:.0%} | {five:.1f} | {within:.0%}"
        print(f"| {path.stem} | {len(records):,} | {figures} |")


@contextmanager
def _page_of(records: list[Record]) -> Iterator[tuple[Page, Path]]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "report.html")
        write_html(records, path, _summary(records), "en")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1180, "height": 960}), path


def _open(page: Page, path: Path) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-ready]")
    return time.perf_counter() - start


def speed(results: list[Path], reviews: int = 100_000, runs: int = 5) -> None:
    """The best times of a page of so many reviews: the files' own, taken again and again."""
    records = list(islice(cycle(filter(is_counted, Results(results))), reviews))
    times: dict[str, list[float]] = {name: [] for name in ["open", *_STEPS]}
    with _page_of(records) as (page, path):
        print(f"{reviews:,} reviews, {path.stat().st_size / 1e6:.0f} MB, {os.cpu_count()} cores")
        for _ in range(runs):
            times["open"].append(_open(page, path))
            for name, address in _STEPS.items():
                times[name].append(page.evaluate(_FOLLOW, page.evaluate(address)))
    for name, seconds in times.items():
        print(f"| {name} | {min(seconds):.2f} s |")


def picture(results: Path, output: Path) -> None:
    """The top of the report, in English."""
    with _page_of(list(Results([results]))) as (page, path):
        _open(page, path)
        page.screenshot(path=output)


if __name__ == "__main__":
    run(halves, speed, picture)
