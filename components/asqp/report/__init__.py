"""Findings for people: the HTML report, the workbook and the terminal."""
