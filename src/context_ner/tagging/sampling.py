"""Saves time by running the model on only a sample of each name's mentions.

A name here is a run of capitalised words. A reading is the model's prediction for one mention of
it. The model reads more of a name's sentences until the readings agree well enough. The name's
other mentions then get the mean of those readings.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.tags import continues, find_entities
from context_ner.corpus.titles import PARTICLES, is_title
from context_ner.prediction.tagger import Prediction, Read
from context_ner.tagging.reading.spelling import Words

log = logging.getLogger(__name__)

# This many readings settle a name if they agree. Disagreement calls for more.
SURE = 3
LONG_SENTENCE = 40  # tokens; sentences up to this length are read before longer ones
# This many sentences without capitalised words are read, in case the model finds names there.
NAMELESS_SAMPLE = 40
# Sampling stops if more than this share of the sentences read have a name without capitals.
MOST_WITHOUT_CAPITALS = 0.03
LINKS = {*PARTICLES, "of", "the", "'s", "&", "."}  # these may stand between the words of a name
BEFORE_AN_OPENING = {'"', "'", "--", ":", "(", "[", ".", "?", "!", "..."}


class CapitalisedRun(NamedTuple):
    """A run of capitalised words in one sentence, which may be a mention of a name."""

    sentence: int
    start: int
    end: int


def without_opening_capitals(text: Sequence[Words]) -> list[Words]:
    """Return the text with common words in lower case where they open a sentence.

    An example is `Will` in `Will you go?`. A word is common if the book has it in lower case more
    often than it has it with a capital inside a sentence.
    """
    counts = Counter(word for words in text for word in words)
    inside = [(words, n) for words in text for n in _capitals(words) if not _opens(words, n)]
    inside_counts = Counter(words[n] for words, n in inside)
    pairs = {
        words[n : n + 2] for words, n in inside if any(map(is_capitalised, words[n + 1 : n + 2]))
    }
    plain = []
    for words in text:
        changed = list(words)
        for n in _capitals(words):
            is_common = counts[words[n].lower()] > inside_counts[words[n]]
            if is_common and _opens(words, n) and words[n : n + 2] not in pairs:
                changed[n] = words[n].lower()
        plain.append(tuple(changed))
    return plain


def _capitals(words: Words) -> list[int]:
    return [n for n, word in enumerate(words) if is_capitalised(word) and word != "I"]


def _opens(words: Words, index: int) -> bool:
    """Tell whether the word opens a sentence or a quotation, so that its capital says nothing."""
    follows_a_title = index > 1 and words[index - 1] == "." and is_title(words[index - 2])
    return index == 0 or (words[index - 1] in BEFORE_AN_OPENING and not follows_a_title)


def read_until_sure(text: Sequence[Words], read: Read) -> list[Prediction]:
    """Return a prediction for every sentence, running the model (`read`) on only some of them."""
    plain = without_opening_capitals(text)
    names = _runs_by_name(plain)
    named = {run.sentence for runs in names.values() for run in runs}
    nameless = [number for number in range(len(text)) if number not in named]
    wanted = set(Random(0).sample(nameless, min(len(nameless), NAMELESS_SAMPLE)))
    known: dict[int, Prediction] = {}
    while wanted := _next_sentences(names, known, wanted):
        known.update(zip(sorted(wanted), read(sorted(wanted)), strict=True))
        wanted = _opened_by_a_name(text, plain, names, known) - known.keys()
        if _finds_names_without_capitals(text, known):
            log.info("the model finds names without capitals, so it reads every sentence")
            return list(read(range(len(text))))
    share = sum(len(text[number]) for number in known) / sum(map(len, text))
    log.info(f"the model read {share:.0%} of the words")
    return _fill_in(text, names, known)


def _runs_by_name(text: Sequence[Words]) -> dict[Words, list[CapitalisedRun]]:
    """Return each name's runs in the order in which to read them, with the rarest name first."""
    names = defaultdict(list)
    for number, words in enumerate(text):
        for start, end in _runs(words):
            names[words[start:end]].append(CapitalisedRun(number, start, end))
    rng = Random(0)
    for runs in names.values():
        rng.shuffle(runs)
        runs.sort(key=lambda run: len(text[run.sentence]) > LONG_SENTENCE)
    return dict(sorted(names.items(), key=lambda item: len(item[1])))


def _runs(words: Words) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of capitalised words, which `LINKS` may join."""
    capitals = _capitals(words)
    first = 0
    for n, index in enumerate(capitals):
        following = capitals[n + 1] if n + 1 < len(capitals) else index + 4
        if following - index > 3 or not LINKS.issuperset(words[index + 1 : following]):
            yield capitals[first], index + 1
            first = n + 1


def _next_sentences(
    names: dict[Words, list[CapitalisedRun]], known: dict[int, Prediction], wanted: set[int]
) -> set[int]:
    """Add unread sentences to `wanted` for each name whose type is not sure, and return it."""
    for name, runs in names.items():
        readings = [_types(name, r, known[r.sentence]) for r in runs if r.sentence in known]
        if not _is_sure(readings):
            unread = [run.sentence for run in runs if run.sentence not in known]
            missing = max(SURE - len(readings), len(readings) // 2, 1)
            missing -= sum(1 for number in unread if number in wanted)
            wanted.update([number for number in unread if number not in wanted][: max(0, missing)])
    return wanted


def _types(name: Words, run: CapitalisedRun, prediction: Prediction) -> Words | None:
    """Return the predicted types of a run's words, apart from titles.

    Return None if a predicted entity reaches beyond the run.
    """
    tags = ("O", *prediction.tags, "O")
    if any(continues(tags[edge], tags[edge + 1]) for edge in (run.start, run.end)):
        return None
    own = zip(name, prediction.tags[run.start : run.end], strict=True)
    return tuple(tag[2:] for word, tag in own if not is_title(word) or len(name) == 1)


def _is_sure(readings: Sequence[Words | None]) -> bool:
    """Tell by a sign test whether the commonest reading leads the next by more than chance."""
    (best, most), (_, second), *_ = [*Counter(readings).most_common(2), (None, 0), (None, 0)]
    return best is not None and (most - second) ** 2 >= SURE * (most + second)


def _opened_by_a_name(
    text: Sequence[Words],
    plain: Sequence[Words],
    names: dict[Words, list[CapitalisedRun]],
    known: dict[int, Prediction],
) -> set[int]:
    """Return the sentences that open with a word such as `Will`, if that is also a name."""
    found = {
        name[0]
        for name, runs in names.items()
        if len(name) == 1 and not is_title(name[0])
        if any(known[r.sentence].tags[r.start] != "O" for r in runs if r.sentence in known)
    }
    return {
        number
        for number, (words, changed) in enumerate(zip(text, plain, strict=True))
        if not found.isdisjoint(words)
        if any(word in found and word != other for word, other in zip(words, changed, strict=True))
    }


def _finds_names_without_capitals(text: Sequence[Words], known: dict[int, Prediction]) -> bool:
    """Tell whether the model has found so many names without capitals that sampling is unsafe.

    Some models, entity types and scripts have such names.
    """
    sentences = {
        number
        for number, prediction in known.items()
        for entity in find_entities(prediction.tags)
        if not any(map(is_capitalised, text[number][entity.start : entity.end]))
    }
    return len(sentences) > max(1, MOST_WITHOUT_CAPITALS * len(known))


def _fill_in(
    text: Sequence[Words], names: dict[Words, list[CapitalisedRun]], known: dict[int, Prediction]
) -> list[Prediction]:
    """Return all predictions, giving each unread mention the mean of its name's readings."""
    chances: list[list[dict[str, float]]] = [[{}] * len(words) for words in text]
    for name, runs in names.items():
        readings = [
            known[run.sentence].probabilities[run.start : run.end]
            for run in runs
            if run.sentence in known and _types(name, run, known[run.sentence]) is not None
        ]
        means = [_mean(word) for word in zip(*readings, strict=True)]
        if means:
            for run in runs:
                chances[run.sentence][run.start : run.end] = means
    return [known.get(number) or _prediction(number, words) for number, words in enumerate(chances)]


def _mean(readings: Sequence[dict[str, float]]) -> dict[str, float]:
    tags = dict.fromkeys(tag for reading in readings for tag in reading)
    return {tag: sum(reading.get(tag, 0) for reading in readings) / len(readings) for tag in tags}


def _prediction(sentence: int, words: Sequence[dict[str, float]]) -> Prediction:
    """Build the prediction of an unread sentence from its words' probabilities of each tag."""
    tags = (max(w, key=w.__getitem__) if sum(w.values()) > 0.5 else "O" for w in words)
    return Prediction("book", sentence, 0, (), tuple(tags), tuple(words), truncated=False)
