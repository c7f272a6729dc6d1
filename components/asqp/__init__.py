"""Aspects, opinions, categories, polarities and ratings of tourism reviews, for spaCy."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asqp.analysis.analyzer import Analyzer

__all__ = ["Analyzer"]
__version__ = "0.2.0"

# ONNX Runtime reports to Microsoft unless this is set before it is imported (see its Privacy.md).
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> Any:
    """`Analyzer` brings spaCy with it, so it is imported on first use."""
    if name != "Analyzer":
        raise AttributeError(f"module 'asqp' has no attribute {name!r}")
    from asqp.analysis.analyzer import Analyzer

    return Analyzer
