import pytest

from asqp.analysis.facts import Choices
from asqp.tables.inputs import Inputs


@pytest.fixture
def told():
    return []


@pytest.fixture
def reviews(tmp_path, told):
    """Lay out a file, or text to be saved as one. Each review is its text and its known facts."""

    def read(content, name="a.csv", **choices):
        path = content
        if isinstance(content, str | bytes):
            path = tmp_path / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [
            (
                entry.error or " | ".join(part.text for part in entry.parts if part.text),
                *(value for value in entry.facts.values() if value is not None),
            )
            for entry in Inputs([path], Choices(**choices), None, told.append)
        ]

    return read
