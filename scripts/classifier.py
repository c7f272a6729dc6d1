"""Train and score the document classifier: `python scripts/classifier.py --help`."""

from asqp.training.classifier.steps import evaluate, train
from asqp.training.commands import run

run(train, evaluate)
