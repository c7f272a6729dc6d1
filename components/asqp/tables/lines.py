"""A text file's lines, in whichever encoding it was saved."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import chardet

from asqp.errors import InputError

MAX_CELL = 10_000_000  # Characters, in a cell or a line.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_LEGACY = ["cp1252", "mac-roman"]
_MULTIBYTE = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")
_SAMPLE_BYTES = 4_000_000


def _encoding(data: bytes, among: Sequence[str]) -> str | None:
    return chardet.detect(
        data,
        max_bytes=_SAMPLE_BYTES,
        compat_names=False,
        include_encodings=among,
        no_match_encoding=among[0],
    )["encoding"]


def read_lines(stream: BinaryIO, longest: int = MAX_CELL) -> Iterator[str]:
    """Bytes that are no text come as lone surrogates."""
    buffered = io.BufferedReader(stream, _SAMPLE_BYTES)  # type: ignore[type-var]
    encoding = _encoding(buffered.peek(), _UNICODE + _LEGACY)
    if encoding is None:
        raise InputError("This is not a text file. Is its ending right?")
    text = io.TextIOWrapper(buffered, encoding, "surrogateescape", newline="")
    for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
        if len(line) > longest:
            raise InputError(f"Line {number} is longer than {longest:,} characters.")
        # One bad byte makes all of a UTF-8 file look like Windows', so each line is judged alone.
        data = line.encode(encoding, "surrogateescape") if encoding in _LEGACY else b""
        if _MULTIBYTE.search(data):
            own = _encoding(data, ["utf-8", "utf-8-sig", encoding])
            line = data.decode(own or encoding, "surrogateescape")
        yield line
