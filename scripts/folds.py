"""Cross-validation: `python scripts/folds.py --help`."""

from asqp.training.commands import run
from asqp.training.studies.ablation import ablate
from asqp.training.studies.folds import cross_validate

run(cross_validate, ablate)
