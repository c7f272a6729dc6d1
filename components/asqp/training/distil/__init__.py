"""The compact model: a small encoder that learns from a full pipeline."""
