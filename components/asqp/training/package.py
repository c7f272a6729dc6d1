"""Join the trained parts into one pipeline, and put it in a wheel or in the repository."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import spacy
import srsly

import asqp
from asqp.errors import InputError
from asqp.training.card import model_card

TEMPLATE = Path("components/pt_asqp_ate")
_BUILD_FILES = ("setup.py", "pyproject.toml", "README.md", "LICENSE", "NOTICE")


def assemble(
    extractor: Path,
    output: Path,
    classifier: Path | None = None,
    name: str = "asqp_ate",
    label: str = "",
    encoder: str = "",
    window: int = 0,
) -> None:
    """Save EXTRACTOR, with a --classifier if given, as OUTPUT. --label marks its version.

    --window lowers the most wordpieces that an exported encoder reads at once.
    """
    if not name.isidentifier():
        raise InputError(f"A pipeline's name has only letters, digits and _, unlike {name!r}.")
    nlp = spacy.load(extractor)
    if window:
        reader: Any = nlp.get_pipe("encoder")
        reader.shim.splitter.window = window
    if classifier:
        nlp.add_pipe("classifier", source=spacy.load(classifier, exclude=["vocab"]))
    nlp.meta.update(
        name=name,
        version=f"{asqp.__version__}+{label}" if label else asqp.__version__,
        description="Aspects, opinions, topics, polarities and ratings of tourism reviews.",
        license="MIT",
        variant=label or "compact",
        encoder=encoder or nlp.meta.get("encoder") or nlp.config["paths"]["encoder"],
        performance={},
    )
    shutil.rmtree(output, ignore_errors=True)
    nlp.to_disk(output)


def _fill(package: Path, model: Path) -> None:
    shutil.rmtree(package / "model", ignore_errors=True)
    shutil.copytree(model, package / "model")
    shutil.copy(model / "meta.json", package)


def wheel(model: Path, output: Path) -> None:
    """Build one wheel in OUTPUT with the library and MODEL. Run it in the project's folder."""
    meta = spacy.util.get_model_meta(model)
    with tempfile.TemporaryDirectory() as folder:
        for name in _BUILD_FILES:
            shutil.copy(name, folder)
        library = Path(asqp.__file__).parent
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(library, Path(folder, "components/asqp"), ignore=ignore)
        package = Path(folder, "components", f"{meta['lang']}_{meta['name']}")
        _fill(package, model)
        shutil.copy(TEMPLATE / "__init__.py", package)
        build = ["-m", "build", "--wheel", "--no-isolation", "--outdir", str(output), folder]
        subprocess.run([sys.executable, *build], check=True, stdout=subprocess.DEVNULL)
    print(*output.glob("*.whl"), sep="\n")


def install(model: Path, metrics: Path, teacher: str) -> None:
    """Make MODEL the one that `pip install .` installs, with a card from the folder METRICS."""
    _fill(TEMPLATE, model)
    scores = {path.stem: srsly.read_json(path) for path in metrics.glob("*.json")}
    card = model_card(spacy.util.get_model_meta(model), teacher, scores)
    (TEMPLATE / "MODEL_CARD.md").write_text(card, encoding="utf-8")
