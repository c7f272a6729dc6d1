import spacy

from asqp.models.wordpieces import encoder_words
from asqp.training.corpus import blank

TEXT = "Quarto 12, muito LIMPO!"


def read(**config):
    nlp = blank("pt")
    nlp.add_pipe("asqp_cleaner", config=config)
    doc = nlp(TEXT)
    assert doc.text == TEXT
    return " ".join(filter(None, encoder_words(token.norm_ for token in doc)))


def test_cleaning():
    assert read() == "quarto muito limpo"
    assert read(letters_only=False) == "quarto 12 , muito limpo !"


def test_noun_chunks_only(tmp_path):
    parser = spacy.blank("pt")
    ruler = parser.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X", "DEP": "ROOT"})
    ruler.add([[{"LOWER": "quarto"}]], {"POS": "NOUN"})
    parser.to_disk(tmp_path)
    assert read(chunks_from=str(tmp_path)) == "quarto"
