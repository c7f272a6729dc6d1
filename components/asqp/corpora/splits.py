"""Which reviews are for training, for choosing and for reporting."""

import hashlib

SPLITS = ("train", "dev", "test")

#: Booking has only 25 hotels, of very unequal size: a hash would hold out three fifths of the text.
_BOOKING = {
    "Enotel Magnolia": "test",
    "Predicados do Douro Palace": "test",
    "Hotel Jose Regio": "test",
    "Patio da Villa - Coruche Boutique Guest House": "test",
    "NEYA Porto Hotel": "dev",
    "Aparthotel Imperatriz": "dev",
    "Casa Velha do Palheiro Relais & Chateaux": "dev",
}


def bucket(key: str, buckets: int) -> int:
    return int(hashlib.sha256(key.encode()).hexdigest(), 16) % buckets


def split_of(key: str) -> str:
    """A fifth of the keys are test, a tenth dev, and the rest train."""
    return ("test", "test", "dev", *["train"] * 7)[bucket(key, 10)]


def split_of_place(source: str, place: str) -> str:
    return _BOOKING.get(place, "train") if source == "booking" else split_of(place)
