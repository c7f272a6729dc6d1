"""The BUAA paper's plots of a search."""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from asqp.training.classifier.search import STAGE_1


def _boxes(axes: Axes, trials: pd.DataFrame, column: str, title: str) -> None:
    groups = {str(value): rows["macro_f"] for value, rows in trials.groupby(column)}
    axes.boxplot(list(groups.values()), tick_labels=list(groups), showmeans=True)
    axes.set_title(title)


def plot_search(trials: pd.DataFrame, folder: Path) -> None:
    """Write macro-F1 by setting, by n-gram range and by number of features."""
    first, second = (trials[trials["stage"] == stage] for stage in (1, 2))
    figures = {
        name: Figure(size, layout="constrained")
        for name, size in [
            ("setting", (13, 4)),
            ("ngram_range", (13, 9)),
            ("feature_count", (11, 4)),
        ]
    }
    names = ["analyzer", *STAGE_1]
    for axes, name in zip(
        figures["setting"].subplots(1, len(names), sharey=True), names, strict=True
    ):
        _boxes(axes, first, name, name)
    units = list(first.groupby("analyzer"))
    for axes, (unit, rows) in zip(figures["ngram_range"].subplots(len(units)), units, strict=True):
        _boxes(axes, rows, "ngram_range", str(unit))
    panels = figures["feature_count"].subplots(1, 2, sharey=True)
    for axes, name in zip(panels, ["sublinear_tf", "smooth_idf"], strict=True):
        for value, rows in second.groupby(name):
            best = rows.groupby(rows["max_features"].astype(int))["macro_f"].max()
            axes.plot(best.index, best, marker="o", label=f"{name} = {value}")
        axes.set_xlabel("max_features")
        axes.legend()
    for name, figure in figures.items():
        figure.supylabel("macro-F1")
        figure.savefig(folder / f"f1_by_{name}.png", dpi=100)
