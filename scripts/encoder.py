"""The steps that need torch: `python scripts/encoder.py --help`."""

from asqp.training.commands import run
from asqp.training.demo import demo
from asqp.training.encoder.export import export

run(export, demo)
