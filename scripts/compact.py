"""The steps that distil the compact model: `python scripts/compact.py --help`."""

from asqp.training.commands import run
from asqp.training.distil.learning import distil
from asqp.training.distil.pool import build_pool
from asqp.training.distil.pruning import prune
from asqp.training.distil.scores import score
from asqp.training.distil.teacher import teach
from asqp.training.distil.vocabulary import fit_vocabulary

run(build_pool, fit_vocabulary, prune, teach, distil, score)
