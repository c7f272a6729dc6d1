"""Files of JSON Lines that grow while a run goes on, and outlive its death."""

from pathlib import Path


def mend_log(path: Path) -> int:
    """Make the log if there is none, cut off what is torn, and count its lines."""
    path.touch()
    lines = size = 0
    with path.open("r+b") as file:
        # A kill can cut the last line short, and a power cut can leave zeros in it.
        for line in file:
            if not line.endswith(b"\n") or b"\0" in line:
                break
            lines, size = lines + 1, size + len(line)
        file.truncate(size)
    return lines
