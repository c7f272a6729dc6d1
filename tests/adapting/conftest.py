import openpyxl
import pytest

from asqp.adapting.sheet import write_sheet
from asqp.schema import TOPICS


@pytest.fixture(scope="session")
def checked_sheet():
    """Write reviews as `asqp label` does, mark them all as checked, and `edit` the worksheet."""

    def write(path, reviews, edit=lambda sheet: None, language="pt"):
        write_sheet(path, reviews, TOPICS, language)
        book = openpyxl.load_workbook(path)
        for _, checked, _, text, *_ in book.worksheets[0].iter_rows(min_row=2):
            checked.value = text.value and "sim"
        edit(book.worksheets[0])
        book.save(path)
        return path

    return write
