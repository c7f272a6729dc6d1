"""The work of `asqp label` and `asqp adapt`."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from asqp.adapting.choosing import candidates, choose
from asqp.adapting.corrections import Corrections, plain
from asqp.adapting.heads import Heads
from asqp.adapting.learning import learn
from asqp.adapting.sheet import write_sheet
from asqp.analysis.analyzer import load_model
from asqp.analysis.record import Entry
from asqp.errors import InputError
from asqp.jobs.output import check_output, replacing
from asqp.pipeline.cues import END
from asqp.schema import Review
from asqp.scoring.coverage import KINDS, score_coverage, topic_f1, topics

FEWEST = 10  # Checked reviews.
_HELD = 5  # One review in so many is held out.
_SHOWN = 30  # Faults.
_NOISE = 0.005

Tell = Callable[[str], object]
Scores = dict[str, float | None]


def check_sheet(output: Path, inputs: Sequence[Path]) -> None:
    check_output(output, inputs, ["xlsx"])
    if output.exists():
        raise InputError(f"{output} exists, and may hold corrections: give another name.")


def label(
    entries: Iterable[Entry],
    output: Path,
    model: str,
    count: int,
    words: Sequence[str],
    earlier: Sequence[Path],
    language: str,
    tell: Tell,
) -> None:
    heads = Heads(load_model(model))
    seen = Corrections(heads.topics)
    for path in earlier:
        seen.read(path)
    parts = (part for entry in entries if not entry.error for part in entry.parts)
    samples = candidates(parts, count, words, seen.texts)
    for word, sample in zip(words, samples[1:], strict=True):
        if not sample:
            tell(f"No review has a word that starts with {word!r}.")
    reviews = choose(heads, samples, count)
    if not reviews:
        raise InputError("There is no review to label: none is new and in a language of the model.")
    with replacing(output) as draft:
        write_sheet(draft, reviews, heads.topics, language)
    tell(f"{output}: {len(reviews)} texts to check. Its last sheet says how.")


def scores(gold: Sequence[Review], found: Sequence[Review], new: Iterable[str] = ()) -> Scores:
    """F1 of complaints, of praise, of all topics, and of each `new` one."""
    covered = score_coverage(gold, found)
    result = {kind: covered[kind]["f"] if covered[kind]["gold"] else None for kind in KINDS}
    result["all topics"] = covered["topic_f"]
    for topic in new:
        own = [[{x for x in topics(r) if x[0] == topic} for r in side] for side in (gold, found)]
        result[f"topic {topic}"] = topic_f1(list(zip(*own, strict=True)))
    return result


def _held_out(reviews: Sequence[Review], new: Iterable[str]) -> set[int]:
    """A fifth of the reviews, with a fifth of each new topic's."""

    def order(i: int) -> tuple:
        own = {quad.topic for quad in reviews[i].quads}
        return [topic in own for topic in new], hashlib.sha256(reviews[i].text.encode()).digest()

    return set(sorted(range(len(reviews)), key=order)[_HELD // 2 :: _HELD])


def _trial(heads: Heads, reviews: list[Review], new: list[str], cues: Mapping) -> list[Scores]:
    """The scores before and after, on reviews that `heads` is not taught."""
    held, docs = _held_out(reviews, new), heads.encode(reviews)
    gold, tested = [reviews[i] for i in held], [docs[i] for i in held]
    before = scores(gold, heads.predict(tested), new)
    taught = [i for i in range(len(reviews)) if i not in held]
    learn(heads, [reviews[i] for i in taught], [docs[i] for i in taught], cues)
    return [before, scores(gold, heads.predict(tested), new)]


def _verdict(before: Scores, after: Scores) -> Iterable[str]:
    gains = {k: (after[k] or 0) - score for k, score in before.items() if score is not None}
    width = max(map(len, before))
    yield f"{'F1':{width}}  before  after"
    yield from (f"{name:{width}}  {before[name]:6.2f}  {after[name]:5.2f}" for name in gains)
    if sum(gains.values()) <= _NOISE * len(gains):
        yield "The adapted model is no better on these texts: keep the old one, or correct more."


def _given_cues(options: Sequence[str], known: Iterable[str]) -> dict[str, list[str]]:
    names = {plain(topic): topic for topic in known}
    cues: dict[str, list[str]] = {}
    for option in options:
        topic, _, listed = option.rpartition("=")
        words = list(map(plain, listed.split(",")))
        if plain(topic) not in names or not all(map(str.isalnum, words)):
            choices = ", ".join(names.values()) or "none"
            raise InputError(f"--cue takes TOPIC=word,word for an added topic ({choices}).")
        cues.setdefault(names[plain(topic)], []).extend(words)
    return cues


def adapt(
    sheets: Sequence[Path], output: Path, model: str, cue_options: Sequence[str], tell: Tell
) -> None:
    if output.exists():
        raise InputError(f"{output} exists, and is never overwritten: give another name.")
    if not output.parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist.")
    heads = Heads(load_model(model))
    corrections = Corrections(heads.topics)
    for path in sheets:
        corrections.read(path)
    if faults := corrections.faults():
        for fault in faults[:_SHOWN]:
            tell(fault)
        shown = f"the first {_SHOWN}" if faults[_SHOWN:] else "each"
        raise InputError(f"Rows to fix: {len(faults)}, {shown} named above. Nothing was learnt.")
    reviews, new = list(corrections.reviews.values()), sorted(corrections.new)
    unchecked = len(corrections.texts - {review.text for review in reviews})
    tell(f"{len(reviews)} texts are marked as checked; {unchecked} are not, and are left out.")
    if len(reviews) < FEWEST:
        raise InputError(f"Mark at least {FEWEST} texts as checked, in the sheet's second column.")
    added = [*new, *heads.cues.words]
    cues = _given_cues(cue_options, added)

    with tempfile.TemporaryDirectory(prefix=f".{output.name}.", dir=output.parent) as folder:
        tell(f"Scoring on {len(_held_out(reviews, added))} of them, after learning from the rest.")
        for line in _verdict(*_trial(heads, reviews, added, cues)):
            tell(line)
        tell("Learning from all of them.")
        heads = Heads(load_model(model))
        with heads.nlp.memory_zone():  # The reviews' words stay out of the stored vocabulary.
            learn(heads, reviews, heads.encode(reviews), cues)
        for topic in added:
            words = heads.cues.words.get(topic, ())
            shown = ", ".join(word[:-1] if word.endswith(END) else f"{word}…" for word in words)
            lacking = "has no cue word, and may be unreliable: correct more texts, or give --cue"
            tell(f"The topic {topic!r} {f'is found near: {shown}' if words else lacking}.")
        heads.nlp.meta.pop("performance", None)  # It was measured on the old weights.
        heads.nlp.to_disk(Path(folder, "model"))
        Path(folder, "model").rename(output)
    tell(f"Saved. Use it with: asqp analyze FILE --model {output}")
