"""What a column's heading hints at, word by word, in the model's six languages."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from asqp.errors import InputError
from asqp.language.lexicon import strip_accents

#: Starts the names of the fields that a nested review has from the object around it.
PARENT = "parent."

# Each pattern matches a whole word.
_MEANINGS = {
    "text": r"text(os?|e)?|body|content|conteudo|contenido|comments?|comm?ent[a]?(rios?|ires?)"
    r"|kommentare?|comment[oi]|testo|relatos?|depoimentos?|obs|observac\w+|sugest\w+|snippet",
    # Such a column holds the words as often as the score.
    "review": r"reviews?|avalia(cao|coes)|evaluacion(es)?|opini(ao|oes|ons?|ones)|resenh?as?"
    r"|criticas?|feedback|mensagem|mensaje|message|avis|bewertung|recensione",
    "description": r"descri(cao|ption|pcion)",
    "liked": r"liked?|pros|positi[fv]\w*|gost(ou|ei)|gusto|mejor|elogios?|fortes",
    "disliked": r"disliked?|cons|contras|negati[fv]\w*|peor|reclamac\w+|fracos|melhorar|improve",
    "title": r"title|titulo|titre|titel|titolo|headline|header|assunto|subject|summary|resumo",
    "reply": r"repl(y|ies)|respon[sd]\w+|respostas?|respuestas?|answers?|replica|retorno"
    r"|reponses?|antwort\w*|rispost[ae]",
    "owner": r"owner|proprietario|propietario|geren(te|cia)|manage(r|ment)|host|anfitriao",
    "translation": r"translat\w+|tradu[czit]\w+|ubersetz\w+",
    "original": r"original",
    "date": r"dat[ae]|fecha|\w*datum|datetime|time|timestamp|carimbo|hora|dia|mes|month|quando"
    r"|when",
    "written": r"publi(sh|c)\w*|creat\w+|cria(do|da|cao)|post(ed|ado)|submi\w+|envi(o|ado)",
    "stay": r"stay\w*|estadia|estancia|hospedagem|visit\w*|check\w*|reserva|viagem|trip|travel"
    r"|updat\w+|atualiz\w+|edit\w+|modif\w+|sejour|soggiorno|aufenthalt\w*",
    "scraped": r"scrap\w+|crawl\w+|colet\w+|extra[cit]\w+|export\w+|added|seen|nascimento|birth\w*",
    "rating": r"ratings?|notas?|note|score|stars?|estrel+as?|pontuacao|puntuacion|calificacion"
    r"|valoracion|classificacao|bubbles?|etoiles|sterne|stelle|voto"
    r"|punteggio|valutazione|punktzahl|gesamt(note|bewertung)|bewertungsergebnis",
    "class": r"polari(ty|dade|dad)|class[e]?",
    "overall": r"overall|geral|general|globale?|final|gesamt|complessiv[ao]",
    "aspect": r"limpeza|clean\w*|atendimento|servi[cç]\w+|comida|food|conforto|comfort|staff|rooms?"
    r"|quartos?|localizacao|preco|price|wifi|sleep|cafe|breakfast|custo|money|limpieza|desayuno"
    r"|habitacion|ubicacion|precio|proprete|chambre|sauberkeit|zimmer|pulizia|colazione",
    "count": r"counts?|total|num|numero|qtde?|quantidade|average|avg|medi[ao]|likes|helpful|votes"
    r"|votos|curtidas|uteis|index|indice|unnamed",
    "place": r"hotel|hoteis|pousada|hostel|resort|estabelecimento|establecimiento|property"
    r"|propriedade|aloja(mento|miento)|restaurante?|place|local|lugar|listing|unidade|filial|loja"
    r"|business|empresa|atracao|atraccion|attraction|imovel|anuncio|etablissement|unterkunft"
    r"|struttura",
    "location": r"location",
    "guest": r"guests?|hospedes?|huesped|clientes?|customer|aut(h?)or|reviewer|avaliador|user"
    r"|usuario|client|auteur|gast(es)?|ospite|autore",
    "name": r"name|nome?|nombre|e?mail",
    "id": r"id|uuid|codigo|cod",
    "other": r"url|link|lang|language|idioma|lingua|type|tipo|address|endereco|direccion|status"
    r"|photos?|fotos?|images?|categor\w+|city|cidade|country|pais|source|fonte|origem"
    r"|nacionalidade|nationality|sentiment\w*",
    "": r"d[aeo]s?|del?|l[ao]|el|[aeo]|em|of|the|at|s?[eu]u|sua?|your|full|completo|que|ponto?s"
    r"|utc|iso|five|value|properties|info|display|d[iu]|des|der|della|l|\d+",
}
_MEANING = re.compile("|".join(f"(?P<{name or '_'}>{words})" for name, words in _MEANINGS.items()))
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_GLUED = re.compile(r"\b(review|user|liked|disliked|published|hotel)(?=text|date|name|body|id\b)")
_NOT_LIKED = re.compile(
    r"\b(?:nao|no|not|didn t|menos)(?: le| te| me| you)? (?:gost|gust|like)\w*"
    r"|\b(?:gost|gust|like)\w* (?:menos|least)"
)
_AUTHOR = re.compile(r"\b(?:author|by|por)$|^aut(?:h?or|eur|ore)(?= (?:d\w+|of) )")
#: A form speaks to the guest, and may mention "your host" or "o seu dia" in passing.
_PROMPT = re.compile(r"\b(?:your?|voce|seu|[st]u[ao]?|votre|vous|ihre?n?)\b")
_TEXT = frozenset({"text", "review"})
#: Beside one of these, "review" only says whose date, id or title the column holds.
_NOT_TEXT = {"title", "date", "rating", "count", "name", "id", "other", "parent", "class"}


def simplify(name: str) -> str:
    """A column's name without case, accents or punctuation."""
    return re.sub(r"[\W_]+", " ", strip_accents(name.lower())).strip()


class Hint(NamedTuple):
    """The meanings of a heading's words. A word that is not known has the meaning "?"."""

    meanings: frozenset[str]

    def has(self, *meanings: str) -> bool:
        return not self.meanings.isdisjoint(meanings)

    def only(self, *meanings: str) -> bool:
        return bool(self.meanings) and self.meanings.issubset(meanings)

    @property
    def known(self) -> bool:
        return bool(self.meanings) and not self.has("?", "aspect")

    @property
    def text(self) -> int:
        """2 if the heading names a review's text and no more, 1 if it has such a word, or 0."""
        if not self.has(*_TEXT) or self.has(*_NOT_TEXT):
            return 0
        return 1 + self.only(*_TEXT, "guest", "written", "original", "overall")

    @property
    def box(self) -> str | None:
        if self.has("liked") == self.has("disliked") or self.has(*_NOT_TEXT, "reply"):
            return None
        return "liked" if self.has("liked") else "disliked"


@lru_cache(maxsize=4096)
def hint(heading: str) -> Hint:
    if heading.startswith(PARENT):
        return Hint(hint(heading.replace(PARENT, "")).meanings | {"parent"})
    words = _GLUED.sub(r"\1 ", simplify(_CAMEL.sub(" ", heading[:300])))
    meanings = {
        str(match.lastgroup) if (match := _MEANING.fullmatch(w)) else "?"
        for w in _AUTHOR.sub("guest name", _NOT_LIKED.sub("disliked", words)).split()
    }
    if "?" in meanings and len(words.split()) > 5 and _PROMPT.search(words):
        meanings -= {"owner", "date"}
    return Hint(frozenset(meanings - {"_"}))


def column_names(header: Iterable[Any]) -> list[str]:
    """Distinct names: "column 2" for a blank heading, and "text (3)" for a second "text"."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = ("" if cell is None else str(cell).strip()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def listing(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in columns[:40])
    return f"The columns are: {shown}{', ...' if len(columns) > 40 else ''}."


def lookup(columns: Sequence[str], name: str) -> str | None:
    """The column that the user means by `name`, which may be its number, from 1."""
    matches = [name] if name in columns else [c for c in columns if simplify(c) == simplify(name)]
    if not matches and name.isdecimal() and 0 < int(name) <= len(columns):
        return columns[int(name) - 1]
    return matches[0] if len(matches) == 1 else None


def find(columns: Sequence[str], name: str) -> str:
    if (column := lookup(columns, name)) is None:
        raise InputError(f"There is no column {name!r}. {listing(columns)}")
    return column


def guess(columns: Sequence[str], usual: Sequence[str]) -> str | None:
    return next((column for name in usual for column in columns if simplify(column) == name), None)
