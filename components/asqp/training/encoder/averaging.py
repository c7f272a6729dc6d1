"""End training on the mean of its checkpoints, which has memorised less of the labels' noise.

The optimizer's `use_averages` cannot do it: the encoder has an optimizer of its own, in torch.
"""

from collections.abc import Callable, Iterator
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.util import registry


def _weights(nlp: Language) -> Iterator[Any]:
    """The trained arrays and tensors themselves, in a fixed order."""
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, TrainablePipe):
            for node in pipe.model.walk():
                yield from map(node.get_param, filter(node.has_param, node.param_names))
                for shim in node.shims:
                    yield from shim.trained_weights()


@registry.callbacks("asqp.average_weights.v1")
def make_averager(last: int, share: float = 0.72, every: int = 20) -> Callable:
    """For `training.before_update`.

    last: The step at which the mean takes the weights' place: `training.max_steps`.
    share: The part of the training, counted from its end, whose checkpoints are averaged.
    every: Steps between checkpoints.
    """
    means: list[Any] = []
    count = 0

    def before_update(nlp: Language, state: dict[str, int]) -> None:
        nonlocal count
        done = state["step"] + 1
        if done % every == 0 and (1 - share) * last < done <= last:
            count += 1
            means[:] = means or [0 * weight for weight in _weights(nlp)]
            for mean, weight in zip(means, _weights(nlp), strict=True):
                mean += (weight - mean) / count
        if state["step"] == last and means:
            for mean, weight in zip(means, _weights(nlp), strict=True):
                weight[...] = mean

    return before_update
