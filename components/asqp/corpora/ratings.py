"""The public corpora of rated reviews, as train.csv and test.csv for the classifier."""

from pathlib import Path

import pandas as pd

from asqp.corpora.sources import read_source
from asqp.corpora.splits import bucket

_COLUMNS = ["place", "text", "rating", "type"]
_SHORT = 4  # One review in this many also gives its title, as a short text.


def _reviews(folder: Path) -> pd.DataFrame:
    """The distinct rated reviews. A stay's two boxes are one review."""
    rows = read_source(folder).dropna(subset="rating")
    if "stay" in rows:
        rules = dict.fromkeys(rows.columns.drop("stay"), "first") | {"text": "\n".join}
        rows = rows.groupby("stay").agg(rules)
    return rows.drop_duplicates("text")


def _write(output: Path, **tables: pd.DataFrame) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        rows.to_csv(output / f"{name}.csv", index=False)
        print(f"{name}: {len(rows)} reviews")


def ratings(assets: Path, written: Path, output: Path) -> None:
    """Write train.csv, and the reviews of unseen places: test.csv of Minas, and booking.csv.

    Training has Minas, Booking and Elche from ASSETS, some titles, and the rated WRITTEN reviews.
    """
    minas, booking, elche = (_reviews(assets / name) for name in ("minas", "booking", "elche"))
    whole = pd.concat([minas, booking, elche]).query("split != 'test'")
    titled = whole[
        (whole["source"] != "booking") & (whole["id"].map(lambda x: bucket(x, _SHORT)) == 0)
    ]
    titles = titled.assign(text=titled["title"]).query("text != ''")
    own = pd.read_json(written, lines=True).dropna(subset="rating")
    own = own.assign(place=own["text"], rating=own["rating"].astype(int))
    train = pd.concat([rows[_COLUMNS] for rows in (whole, titles, own)])
    tests = {"test": minas, "booking": booking}
    _write(
        output, train=train, **{k: x.query("split == 'test'")[_COLUMNS] for k, x in tests.items()}
    )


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
    _write(output, train=parts[0], test=parts[1])
