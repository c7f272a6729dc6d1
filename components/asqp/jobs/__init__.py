"""Runs of `asqp analyze`: reading rows, sharing out the work, and resuming."""
