"""Aspects, opinions, categories, polarities and ratings of tourism reviews, for spaCy."""

import os

__version__ = "0.1.0"

# ONNX Runtime reports to Microsoft unless this is set before it is imported (see its Privacy.md).
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
