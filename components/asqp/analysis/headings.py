"""Find columns by their usual Portuguese, Spanish and English names."""

import re
from collections.abc import Sequence

from asqp.errors import InputError
from asqp.language.lexicon import strip_accents


def _names(text: str) -> frozenset[str]:
    return frozenset(name.strip() for name in text.split(","))


TEXT = _names(
    "text, texto, review, reviews, review text, review body, review content, reviewtext, body, "
    "content, comment, comments, comment text, opinion, opinions, opiniones, opiniao, opinioes, "
    "conteudo, contenido, comentario, comentarios, texto da avaliacao, texto do comentario, "
    "texto de la resena, texto del comentario, resenha, resena, resenas, critica, depoimento"
)
#: Names that as often head a column of scores, and so count only when none of TEXT is there.
VAGUE_TEXT = _names("avaliacao, avaliacoes, evaluacion, feedback, mensagem, message, descricao")
LIKED = _names(
    "liked, likedtext, liked text, pros, positive, positives, positive review, review positive, "
    "positivo, comentario positivo, pontos positivos, avaliacao positiva, gostou, lo mejor"
)
DISLIKED = _names(
    "disliked, dislikedtext, disliked text, cons, contras, negative, negatives, negative review, "
    "review negative, negativo, comentario negativo, pontos negativos, avaliacao negativa, "
    "nao gostou, lo peor"
)
# In order of preference.
DATE = [
    "data do comentario",
    "data da avaliacao",
    "data avaliacao",
    "review date",
    "published date",
    "publisheddate",
    "fecha de la resena",
    "fecha del comentario",
    "data",
    "date",
    "fecha",
]
GROUP = [
    "hotel",
    "hotel name",
    "nome do hotel",
    "estabelecimento",
    "establecimiento",
    "property",
    "propriedade",
    "alojamento",
    "pousada",
    "restaurante",
    "restaurant",
    "place",
]


def simplify(name: str) -> str:
    """A column's name without case, accents or punctuation."""
    return re.sub(r"[\W_]+", " ", strip_accents(name.lower())).strip()


def listing(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in columns[:40])
    return f"The columns are: {shown}{', ...' if len(columns) > 40 else ''}."


def find(columns: Sequence[str], name: str) -> str:
    """The column that the user means by `name`."""
    matches = [name] if name in columns else [c for c in columns if simplify(c) == simplify(name)]
    if len(matches) != 1:
        raise InputError(f"There is no column {name!r}. {listing(columns)}")
    return matches[0]


def guess(columns: Sequence[str], usual: Sequence[str]) -> str | None:
    return next((column for name in usual for column in columns if simplify(column) == name), None)


def text_names(asked: Sequence[str]) -> frozenset[str]:
    """The simplified names that mark a row as the header."""
    return frozenset(map(simplify, asked)) or TEXT | VAGUE_TEXT | LIKED | DISLIKED


def text_columns(columns: Sequence[str], asked: Sequence[str] = ()) -> list[str]:
    """The columns to analyse: those asked for, the one review column, or liked and disliked."""
    if asked:
        return list(dict.fromkeys(find(columns, name) for name in asked))
    whole, vague, halves = (
        [column for column in columns if simplify(column) in names]
        for names in (TEXT, VAGUE_TEXT, LIKED | DISLIKED)
    )
    if halves and not whole:
        return halves
    candidates = (whole or vague) + halves
    if len(candidates) == 1:
        return candidates
    problem = "Several columns could hold" if candidates else "No column has a usual name for"
    raise InputError(f"{problem} the reviews: choose with --text-column. {listing(columns)}")


def box_of(column: str) -> str | None:
    name = simplify(column)
    return "liked" if name in LIKED else "disliked" if name in DISLIKED else None
