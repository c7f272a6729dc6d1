"""A guest's own score, and the scale that it is on."""

import re
from collections import Counter
from typing import Any

from asqp.analysis.headings import hint

_SCALES = (5, 10, 50, 100)
_WORDS = {"ONE": 1, "TWO": 2, "THREE": 3, "FOUR": 4, "FIVE": 5}  # Google's Business Profile.
_FIVE_STARS = {"google", "google maps", "tripadvisor", "trip advisor", "airbnb", "yelp"}
_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
# "4", "4,5/5", "4 de 5 estrelas", "Nota: 8", "5 - Excelente"
_SCORE = re.compile(
    rf"(?:[^\d-]{{0,25}}[ _:])?({_NUMBER})"
    rf"(?:\s*\(?(?:/|de|of|out of|em|sur?|von)\s*({_NUMBER}))?\D{{0,25}}"
)


def _float(number: str) -> float:
    return float(number.replace(",", "."))


def score_of(cell: Any) -> tuple[float, int | None] | None:
    """The score in a cell, and the top of its scale if the cell states that."""
    text = str(cell).strip()
    if match := _SCORE.fullmatch(text):
        return _float(match[1]), int(_float(match[2])) if match[2] else None
    if stars := _WORDS.get(text) or (len(text) <= 10 and text.count("★") + text.count("⭐")):
        return float(stars), 5
    return None


def five_star_site(cells: dict[str, Any]) -> str | None:
    """The site that a row names, if its scores are out of 5. "How did you find us?" names none."""
    names = (c.strip().lower() for key, c in cells.items() if isinstance(c, str) and "?" not in key)
    return next(filter(_FIVE_STARS.__contains__, names), None)


def scale_of(scores: Counter[float], heading: str, boxes: bool) -> int:
    """The smallest scale that holds the scores, but for a rare slip or a row of totals.

    The heading may state it. A few low scores beside liked and disliked boxes are Booking's.
    """
    stated = re.search(r"(?:\b[01]\s*(?:-|–|a|to|até)|/)\s*(5|10|100)\b", heading)
    booking = boxes and scores.total() < 10 and not re.search(r"(?i)star|estrel", heading)
    least = int(stated[1]) if stated else 10 if booking and hint(heading).known else 5
    if scores.total() > 3 and sum(count for score, count in scores.items() if score > 10) == 1:
        scores = scores - Counter([max(scores)])
    for top in _SCALES:
        over = sum(count for score, count in scores.items() if score > top)
        tens = top != 50 or all(score % 10 == 0 for score in scores)  # As TripAdvisor codes them.
        if top >= least and tens and over <= scores.total() // 50:
            return top
    return _SCALES[-1]
