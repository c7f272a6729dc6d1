"""The encoder in torch: training it, and exporting it."""
