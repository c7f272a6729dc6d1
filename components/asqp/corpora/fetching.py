"""Fetch the public corpora. `spacy project assets` takes no commit and passes a wrong checksum."""

import os
import tomllib
from pathlib import Path
from urllib.parse import quote

import pooch

from asqp.errors import InputError

_ADVICE = "Set the project variable 'local_assets', or ASQP_ASSETS, to a folder that has"


def _download(name: str, source: dict[str, str], host: str, target: Path) -> None:
    url = f"{host}/{source['repository']}/{source['commit']}/{quote(source['path'])}"
    try:
        pooch.retrieve(url, source["sha256"], target.name, target.parent)
    except OSError as error:
        raise InputError(f"Could not download {url} ({error}). {_ADVICE} {name}.") from error
    except ValueError as error:
        raise InputError(f"{url} does not have the pinned checksum. {_ADVICE} {name}.") from error


def _copy(name: str, source: dict[str, str], local: Path, target: Path) -> None:
    if not local.is_file():
        raise InputError(f"{local} is missing. {_ADVICE} {name}.")
    if pooch.file_hash(str(local)) != source["sha256"]:
        print(f"{name}: the local copy differs from the public file")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(local.read_bytes())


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
        if name.split("/")[0] not in corpora:
            continue
        if local:
            _copy(name, source, Path(local, name), output / name)
        else:
            _download(name, source, host, output / name)
