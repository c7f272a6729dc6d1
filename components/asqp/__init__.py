"""Aspects, opinions, categories, polarities and ratings of tourism reviews, for spaCy."""

__version__ = "0.1.0"
