"""The user's choices about an output."""

from dataclasses import dataclass


@dataclass
class Layout:
    """How results are presented. None of it changes the records."""

    language: str = "pt"
    date_column: str | None = None
    group_column: str | None = None
    #: "dmy" or "mdy", for a column in which no date settles it.
    date_order: str | None = None
