"""Use, join and package trained pipelines: `python scripts/pipeline.py --help`."""

from asqp.training.commands import run
from asqp.training.measure import evaluate
from asqp.training.package import assemble, install, wheel

run(assemble, evaluate, wheel, install)
