"""Fetch the public corpora. `spacy project assets` takes no commit and passes a wrong checksum."""

import hashlib
import os
import tomllib
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from asqp.errors import InputError

_ADVICE = "Set the project variable 'local_assets', or ASQP_ASSETS, to a folder that has"


def _download(name: str, source: dict[str, str], host: str) -> bytes:
    url = f"{host}/{source['repository']}/{source['commit']}/{quote(source['path'])}"
    try:
        with urlopen(url, timeout=60) as response:
            data: bytes = response.read()
    except OSError as error:
        raise InputError(f"Could not download {url} ({error}). {_ADVICE} {name}.") from error
    if hashlib.sha256(data).hexdigest() != source["sha256"]:
        raise InputError(f"{url} does not have the pinned checksum. {_ADVICE} {name}.")
    return data


def fetch(
    sources: Path,
    output: Path,
    corpora: list[str],
    local: str = "",
    host: str = "https://raw.githubusercontent.com",
) -> None:
    """Put the files of CORPORA in OUTPUT, from the addresses in SOURCES or from a --local folder.

    Local files are taken as they are, with a note if they differ from the public ones.
    """
    local = local or os.environ.get("ASQP_ASSETS", "")
    for name, source in tomllib.loads(sources.read_text(encoding="utf-8")).items():
        target = output / name
        if name.split("/")[0] not in corpora:
            continue
        if local:
            if not Path(local, name).is_file():
                raise InputError(f"{Path(local, name)} is missing. {_ADVICE} {name}.")
            data = Path(local, name).read_bytes()
            if hashlib.sha256(data).hexdigest() != source["sha256"]:
                print(f"{name}: the local copy differs from the public file")
        elif (
            target.exists() and hashlib.sha256(target.read_bytes()).hexdigest() == source["sha256"]
        ):
            continue
        else:
            data = _download(name, source, host)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
