"""The packaged pipeline. `spacy.load` calls `load` with this package's name."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import get_model_meta, load_model_from_path

_HERE = Path(__file__).parent
__version__ = get_model_meta(_HERE)["version"]


def load(**overrides: Any) -> Language:
    return load_model_from_path(_HERE / "model", meta=get_model_meta(_HERE), **overrides)
