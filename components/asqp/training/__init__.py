"""Corpora, training, search, distillation and export. Needs the `train` extra."""
