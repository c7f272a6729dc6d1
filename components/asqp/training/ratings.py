"""The public corpora of rated reviews, as train.csv and test.csv for the classifier."""

from pathlib import Path

import pandas as pd

from asqp.errors import InputError
from asqp.training.corpus import split_of

_TYPES = {"hoteis": "hotel", "restaurantes": "restaurant", "atracoes": "attraction"}


def read_minas(folder: Path) -> pd.DataFrame:
    """The distinct rated reviews, with `place`, `title`, `text`, `rating` and `type`."""
    frames = []
    for path in sorted(folder.glob("*-*.csv")):
        rows = pd.read_csv(path, dtype=str, keep_default_na=False)
        ids, names = rows["estabelecimento_id"], rows["estabelecimento"]
        columns = {
            "place": ids.where(ids.str.isdigit(), names),  # One file has the two swapped.
            "title": rows["titulo"],
            # Only one file keeps the page's read-more link, which would give its type away.
            "text": rows["conteudo"].str.replace(r"(?<=\S)Mais$", "", regex=True),
            "rating": pd.to_numeric(rows["nota"], errors="coerce").astype("Int64"),
            "type": _TYPES[path.stem.rpartition("-")[2]],
        }
        frames.append(pd.DataFrame(columns))
    if not frames:
        raise InputError(f"{folder} has no files such as brumadinho-hoteis.csv.")
    everything = pd.concat(frames, ignore_index=True)
    rated = everything.dropna(subset="rating")
    distinct = rated.drop_duplicates("text")
    unrated, repeated = len(everything) - len(rated), len(rated) - len(distinct)
    print(f"{len(distinct)} reviews, less {unrated} with no rating and {repeated} repeats")
    return distinct


def _write(output: Path, train: pd.DataFrame, test: pd.DataFrame) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for name, rows in [("train", train), ("test", test)]:
        rows.to_csv(output / f"{name}.csv", index=False)
        print(f"{name}: {len(rows)} reviews")


def minas(folder: Path, output: Path) -> None:
    """Split the Minas reviews in FOLDER by place, a fifth of the places for test."""
    rows = read_minas(folder)
    held_out = rows["place"].map(split_of) == "test"
    _write(output, rows[~held_out], rows[held_out])


def two_countries(train: Path, test: Path, cuba: Path, output: Path) -> None:
    """A stand-in for Rest-Mex 2023, in its layout: the 2022 set as Mexico, plus CUBA's hotels.

    The country is confounded with the source. Cuba gets as many rows as Mexico has hotels.
    """
    names = {"Opinion": "Review", "Attraction": "Type", "Class": "Polarity"}
    cuban = pd.read_excel(cuba, keep_default_na=False).rename(columns=names)
    cuban = cuban.drop_duplicates("Review").sample(frac=1, random_state=0)
    cuban = cuban.assign(Type="Hotel", Country="Cuba")
    parts, used = [], 0
    for path in (train, test):
        mexican = pd.read_csv(path, keep_default_na=False).rename(columns=names)
        hotels = int((mexican["Type"] == "Hotel").sum())
        both = pd.concat([mexican.assign(Country="Mexico"), cuban[used : used + hotels]])
        parts.append(both[["Title", "Review", "Polarity", "Country", "Type"]])
        used += hotels
    _write(output, *parts)
