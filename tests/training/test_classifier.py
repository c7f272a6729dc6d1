import json

import numpy as np
import pandas as pd
import pytest
import spacy
from joblib import Parallel
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from spacy.training import Example

from asqp.errors import InputError
from asqp.models.ngrams import Features
from asqp.training.classifier import search
from asqp.training.classifier.dataset import read_dataset
from asqp.training.classifier.fitting import vectorizer
from asqp.training.classifier.steps import build_pipeline
from asqp.training.classifier.trials import Trials

pytestmark = pytest.mark.filterwarnings("ignore:Your stop_words")

SETTINGS = [
    Features("word", (1, 3), max_features=150),
    Features("word", (1, 1), lowercase=False, stop_words=True, min_df=3, use_idf=False),
    Features("char", (2, 9), max_features=700, sublinear_tf=True, smooth_idf=False),
    Features("char_wb", (6, 8), min_df=3, norm="l1"),
    Features("char_wb", (2, 4), lowercase=False, max_features=300, norm=None),
]


@pytest.fixture(scope="module")
def data(sample_csv):
    return read_dataset(sample_csv, ["rating", "type"])


def trials_in(folder, data, method="svm"):
    return Trials(data, "rating", method, "pt", folder, Parallel(1, return_as="generator"))


@pytest.mark.parametrize("features", SETTINGS)
def test_search_scores_equal_a_plain_pipelines(data, features, tmp_path):
    trials = trials_in(tmp_path, data)
    trials.run([(features,)], 1)
    plain = make_pipeline(vectorizer(features, "pt"), LinearSVC(random_state=0))
    expected = cross_val_score(
        plain, data.texts, data.labels["rating"], cv=trials.folds, scoring="f1_macro"
    )
    assert [trials.mean((features,), [fold]) for fold in range(4)] == pytest.approx(expected)

    train = [data.texts[i] for i in trials.folds[0][0]]
    matrix = vectorizer(features, "pt").fit(train).transform(data.texts)
    assert abs(trials.counts[features.reading].tfidf(features, 0) - matrix).max() < 1e-12


def test_the_stored_svm_predicts_as_scikit_learn(data, tmp_path):
    train, test = data.subset(range(0, 90, 2)), data.subset(range(1, 90, 2))
    del train.labels["rating"]
    settings = {"type": {"method": "svm", "features": [vars(f) for f in SETTINGS[:4]]}}
    build_pipeline(train, settings, "pt", 1).to_disk(tmp_path)
    union = make_union(*(vectorizer(features, "pt") for features in SETTINGS[:4]))
    plain = make_pipeline(union, LinearSVC(random_state=0)).fit(train.texts, train.labels["type"])
    found = [doc._.labels["type"] for doc in spacy.load(tmp_path).pipe(test.texts)]
    assert found == plain.predict(test.texts).tolist()
    assert len(set(found)) > 1


@pytest.mark.parametrize("method", ["svm", "stacked"])
def test_two_classes_and_the_scorer(data, method):
    data = data.subset(range(90))
    stars = data.labels["rating"]
    data.labels = {"good": ["yes" if own > 3 else "no" for own in stars]}
    nlp = build_pipeline(
        data, {"good": {"method": method, "features": [vars(SETTINGS[2])]}}, "pt", 1
    )
    examples = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in data.texts]
    for example, label in zip(examples, data.labels["good"], strict=True):
        example.reference._.labels = {"good": label}
    found = [doc._.labels["good"] for doc in nlp.pipe(data.texts)]
    expected = f1_score(data.labels["good"], found, average="macro")
    assert nlp.evaluate(examples)["labels_macro_f"] == pytest.approx(expected)
    assert expected > 0.85
    best, worst = (nlp(data.texts[i]).cats for i in (np.argmax(stars), np.argmin(stars)))
    assert best["good:yes"] > worst["good:yes"]
    assert best["good:no"] == pytest.approx(1 - best["good:yes"], abs=1e-4)
    assert nlp(" ")._.labels == {}


def test_a_killed_search_resumes(data, tmp_path):
    first = trials_in(tmp_path, data)
    first.run([(SETTINGS[0],)], 1)
    first.log.write_bytes(first.log.read_bytes()[:-20])
    second = trials_in(tmp_path, data)
    assert len(second.results) == 3
    second.run([(SETTINGS[0],)], 1)
    assert second.results == first.results == trials_in(tmp_path, data).results
    assert not trials_in(tmp_path, data.subset(range(89))).results


def test_the_whole_grid_runs(data, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "LONGEST", {"word": 2, "char": 2, "char_wb": 2})
    monkeypatch.setattr(search, "STAGE_2", {"max_features": (50, 500)})
    trials = trials_in(tmp_path, data)
    word, char = search.search(trials, prune=False)
    assert word.analyzer == "word" and char.analyzer != "word"
    assert trials.table().groupby("stage").size().to_dict() == {1: 3 * 24 + 2 * 12, 2: 8, 3: 4}


def test_the_search_command(asqp, sample_csv, tmp_path):
    options = ["--target", "kind=TYPE", "--title-column", "place", "--jobs", "1"]
    assert asqp("search", sample_csv, "-o", tmp_path, *options) == 0
    trials = pd.read_csv(tmp_path / "kind/trials.csv")
    assert set(trials["stage"]) == {1, 2, 3}
    assert len(list(tmp_path.glob("kind/f1_by_*.png"))) == 3
    best = trials.loc[trials.query("stage == 3")["merit"].idxmax()]
    chosen = json.loads((tmp_path / "settings.json").read_text())["kind"]
    assert chosen["macro_f"] == round(best["macro_f"], 4) > 0.9
    assert " + ".join(block["analyzer"] for block in chosen["features"]) == best["analyzer"]
    assert spacy.load(tmp_path / "model")("Cantina Exemplo\nBoa.")._.labels == {
        "kind": "restaurant"
    }


def test_groups_stay_in_one_fold(sample_csv):
    data = read_dataset(sample_csv, ["rating"], group_column="place")
    groups = np.array(data.groups)
    assert all(not set(groups[a]) & set(groups[b]) for a, b in data.folds("rating"))


@pytest.mark.parametrize(
    ("target", "labels", "message"),
    [
        ("stars", "1 2", "no column 'stars'"),
        ("nota", "1 2.0 3,0 indef", "Row 4 has 'indef' in column 'nota'"),
        ("nota", "1 1 1 1 2", "class 2 of 'nota' has 1 rows"),
        ("nota", "Hotel hotel HOTEL hotel", "at least two classes"),
    ],
)
def test_bad_tables_are_named(tmp_path, target, labels, message):
    (tmp_path / "t.csv").write_text("texto;nota\n" + "".join(f"bom;{x}\n" for x in labels.split()))
    with pytest.raises(InputError, match=message):
        read_dataset(tmp_path / "t.csv", [target]).folds(target)
