"""Measurements: cross-validation, the ablation, the VerbaNexAI recipe and the normaliser."""
