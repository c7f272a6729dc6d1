"""The public files of reviews, as one table of texts."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from asqp.corpora.splits import split_of_place
from asqp.errors import InputError

#: Those of the labelled texts.
LANGUAGES = ("pt", "en", "es", "fr", "de", "it")

_TYPES = {"hoteis": "hotel", "restaurantes": "restaurant", "atracoes": "attraction"}
_BOXES = {"liked": "Comentário Positivo", "disliked": "Comentário Negativo"}


def text_id(cell: str) -> str:
    return hashlib.sha256(cell.encode()).hexdigest()[:12]


def _tripadvisor(path: Path) -> Iterator[pd.DataFrame]:
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    ids, names = rows["estabelecimento_id"], rows["estabelecimento"]
    yield pd.DataFrame(
        {
            "id": rows["conteudo"].map(text_id),
            "place": ids.where(ids.str.isdigit(), names),  # One file has the two swapped.
            "title": rows["titulo"],
            # Only one file keeps the page's read-more link, which would give its type away.
            "text": rows["conteudo"].str.replace(r"(?<=\S)Mais$", "", regex=True),
            "box": "",
            "rating": pd.to_numeric(rows["nota"], errors="coerce").astype("Int64"),
            "type": _TYPES[path.stem.rpartition("-")[2]],
        }
    )


def _booking(path: Path) -> Iterator[pd.DataFrame]:
    """A row for each box. The rating is the whole stay's, brought from 1-10 to 1-5."""
    rows = pd.read_excel(path, dtype=str, keep_default_na=False, engine="openpyxl")
    ratings = ((pd.to_numeric(rows["Pontuação"], errors="coerce") + 1) // 2).astype("Int64")
    for box, column in _BOXES.items():
        yield pd.DataFrame(
            {
                "id": rows[column].map(text_id),
                "place": rows["Hotel"],
                "title": rows["Título"],
                "text": rows[column],
                "box": box,
                "rating": ratings,
                "type": "hotel",
                "stay": f"{path.stem}:" + rows.index.astype(str),
            }
        )


def read_source(folder: Path) -> pd.DataFrame:
    """Every text in a folder such as `assets/minas`, with its id, place, split, box and labels."""
    frames = [frame for path in sorted(folder.glob("*.csv")) for frame in _tripadvisor(path)]
    frames += [frame for path in sorted(folder.glob("*.xlsx")) for frame in _booking(path)]
    if not frames:
        raise InputError(f"{folder} has no files of reviews: run the project's `fetch`.")
    rows = pd.concat(frames, ignore_index=True).assign(source=folder.name)
    rows["split"] = [split_of_place(folder.name, place) for place in rows["place"]]
    return rows[rows["text"].str.strip() != ""]


def read_texts(assets: Path) -> pd.DataFrame:
    """The distinct texts of Minas, Booking and Elche. One that repeats has its first place."""
    rows = pd.concat([read_source(assets / name) for name in ("minas", "booking", "elche")])
    return rows.drop_duplicates(["text", "box"]).reset_index(drop=True)
