"""Rows in, records out. Nothing here opens a file of reviews."""
