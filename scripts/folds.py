"""Cross-validation: `python scripts/folds.py --help`."""

from asqp.training.ablation import ablate
from asqp.training.commands import run
from asqp.training.folds import cross_validate

run(cross_validate, ablate)
