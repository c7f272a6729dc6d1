"""The unlabelled texts that a teacher labels for the compact model."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import srsly

from asqp.language import is_foreign
from asqp.training.augment import Swapper
from asqp.training.corpus import read_reviews
from asqp.training.ratings import read_minas

_SENTENCE = re.compile(r"(?<=[.!?])\s+")
_EUROPEAN = {
    "café da manhã": "pequeno-almoço",
    "cafe da manha": "pequeno almoço",
    "o banheiro": "a casa de banho",
    "os banheiros": "as casas de banho",
    "banheiro": "casa de banho",
    "chuveiro": "duche",
    "frigobar": "minibar",
    "equipe": "equipa",
    "recepção": "receção",
    "recepcionista": "rececionista",
    "garçons": "empregados",
    "carpete": "alcatifa",
    "ônibus": "autocarro",
    "metrô": "metro",
    "ruim": "mau",
    "ótimo": "óptimo",
    "ótima": "óptima",
}
_BRAZILIAN = re.compile("|".join(_EUROPEAN), re.IGNORECASE)


def european(text: str) -> str:
    return _BRAZILIAN.sub(lambda match: _EUROPEAN.get(match[0].lower(), match[0]), text)


def _lists(clauses: list[str], count: int) -> Iterator[str]:
    """Short clauses, alone or as the items of a list."""
    for _ in range(count):
        items = random.choices(clauses, k=random.choice([1, 1, 2, 3, 4, 5]))
        start, separator = random.choice(
            [("- ", "\n- "), ("", "\n"), ("", ", "), ("", "; "), ("", " ")]
        )
        yield start + separator.join(items)


def build_pool(gold: Path, minas: Path, booking: Path, output: Path, size: int = 24_000) -> None:
    """Write about --size texts: real reviews, and variations on them and on the GOLD reviews."""
    random.seed(0)
    reviews, rated = read_reviews(gold), read_minas(minas)
    is_hotel = rated["type"] == "hotel"
    hotels, others = rated["text"][is_hotel].tolist(), rated[~is_hotel]
    # A guest house is "pousada" in Minas and "hotel" in the gold corpus: teach both.
    hotels = [
        text.replace("a pousada", "o hotel") if i % 2 else text for i, text in enumerate(hotels)
    ]
    sheet = pd.read_excel(booking, dtype=str)
    comments = sheet.filter(like="Comentário ").stack().dropna().unique()
    portuguese = [text for text in comments if not is_foreign(text, "pt")]
    # Complaints are the scarce kind.
    weights = (6 - others["rating"].astype(float)) ** 2
    order = weights.map(lambda weight: random.random() ** (1 / weight)).sort_values()
    elsewhere = others["text"][order.index[-size // 6 :]].tolist()

    swap = Swapper(reviews)
    swapped = [swap(random.choice(reviews), 0.5).text for _ in range(size // 3)]
    sentences = [sentence for text in swapped for sentence in _SENTENCE.split(text)]
    local = [sentence for text in hotels for sentence in _SENTENCE.split(text)]
    mixed = [
        " ".join(random.choice(random.choice([sentences, sentences, local])) for _ in range(4))
        for _ in range(size // 4)
    ]
    clauses = [part.strip(" .") for text in sentences + local for part in text.split(",")]
    clauses = [clause for clause in clauses if 1 < len(clause.split()) < 7]
    titles = rated["title"][is_hotel].tolist()
    invented = [*swapped[: size // 6], *mixed, *_lists(clauses + titles, size // 8)]
    invented = [european(text) if random.random() < 0.12 else text for text in invented]

    texts = list(dict.fromkeys(t for t in hotels + portuguese + elsewhere + invented if t.strip()))
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, ({"text": text} for text in texts))
    print(
        f"{len(texts)} texts, from {len(hotels)} Minas hotel reviews, {len(portuguese)} Booking "
        f"comments, {len(elsewhere)} other Minas reviews and {len(invented)} variations"
    )
