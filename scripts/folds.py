"""Cross-validation and comparisons: `python scripts/folds.py --help`."""

from asqp.training.commands import run
from asqp.training.studies.ablation import ablate
from asqp.training.studies.folds import cross_validate
from asqp.training.studies.stock import compare_stock

run(cross_validate, ablate, compare_stock)
