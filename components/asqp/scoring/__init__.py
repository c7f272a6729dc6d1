"""Scores of quads and of whole-review labels, and lists of errors."""

from asqp.scoring.quads import (
    TASKS,
    difference_interval,
    headline,
    make_aspect_scorer,
    make_quad_scorer,
    prf,
    score_task,
)

__all__ = [
    "TASKS",
    "difference_interval",
    "headline",
    "make_aspect_scorer",
    "make_quad_scorer",
    "prf",
    "score_task",
]
