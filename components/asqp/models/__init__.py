"""Architectures and numerical code. Nothing here imports torch."""
