"""Saves time by running the model on only a sample of each name's mentions.

In this module, a name is any run of capitalised words, such as `Mr. Hale`. A reading is the model's
prediction for one mention of a name.

The model first reads a few of the sentences that contain a name. It then reads more of them, until
the readings agree well enough. The mentions that the model has not read get the mean of the tag
probabilities in those readings.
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

# A name's type is accepted after this many readings, if they all agree. If they disagree, the model
# reads more of the name's sentences.
SURE = 3
# Sentences with at most this many tokens are read before longer sentences.
LONG_SENTENCE = 40
# The model also reads this many sentences that have no capitalised name. They show whether the
# model finds entities that lack capitals, which sampling would miss.
NAMELESS_SAMPLE = 40
# Sampling is abandoned if the model finds an entity without capitals in more than this share of the
# sentences that it has read.
MOST_WITHOUT_CAPITALS = 0.03
LINKS = {*PARTICLES, "of", "the", "'s", "&", "."}  # these may stand between the words of a name
BEFORE_AN_OPENING = {'"', "'", "--", ":", "(", "[", ".", "?", "!", "..."}


class CapitalisedRun(NamedTuple):
    """A run of capitalised words in one sentence, which may be a mention of a name."""

    sentence: int
    start: int
    end: int


def without_opening_capitals(text: Sequence[Words]) -> list[Words]:
    """Return the text with common words lower-cased at the start of a sentence or a quotation.

    For example, `Will you go?` becomes `will you go?`. A word counts as common if its lower-case
    form is more frequent in the book than its capitalised form is in the middle of a sentence.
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
    """Tell whether the word opens a sentence or a quotation, where any word has a capital."""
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
    """Return the mentions of each name, in the order in which the model should read them.

    The names themselves are sorted from the rarest to the most frequent.
    """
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
    """Yield the start and the end of each run of capitalised words.

    A run may include words from `LINKS`, as `Earl of Vell` does.
    """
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
    """Return `wanted`, with unread sentences added for each name whose type is still uncertain.

    `wanted` holds the numbers of the sentences that the model will read next. `known` holds the
    predictions for the sentences that it has already read.
    """
    for name, runs in names.items():
        readings = [_types(name, r, known[r.sentence]) for r in runs if r.sentence in known]
        if not _is_sure(readings):
            unread = [run.sentence for run in runs if run.sentence not in known]
            missing = max(SURE - len(readings), len(readings) // 2, 1)
            missing -= sum(1 for number in unread if number in wanted)
            wanted.update([number for number in unread if number not in wanted][: max(0, missing)])
    return wanted


def _types(name: Words, run: CapitalisedRun, prediction: Prediction) -> Words | None:
    """Return the predicted entity type of each word in a run, except for titles such as `Mr.`.

    Return None if a predicted entity crosses the start or the end of the run.
    """
    tags = ("O", *prediction.tags, "O")
    if any(continues(tags[edge], tags[edge + 1]) for edge in (run.start, run.end)):
        return None
    own = zip(name, prediction.tags[run.start : run.end], strict=True)
    return tuple(tag[2:] for word, tag in own if not is_title(word) or len(name) == 1)


def _is_sure(readings: Sequence[Words | None]) -> bool:
    """Tell whether the readings of a name agree well enough to stop reading its sentences.

    The commonest reading must be more frequent than the second commonest, by a margin that a sign
    test would not attribute to chance.
    """
    (best, most), (_, second), *_ = [*Counter(readings).most_common(2), (None, 0), (None, 0)]
    return best is not None and (most - second) ** 2 >= SURE * (most + second)


def _opened_by_a_name(
    text: Sequence[Words],
    plain: Sequence[Words],
    names: dict[Words, list[CapitalisedRun]],
    known: dict[int, Prediction],
) -> set[int]:
    """Return the sentences whose opening word may be either a common word or a name.

    An example is `Will`. `plain` is the text in which such opening words are lower-cased. A
    sentence is returned if the model has tagged its lower-cased word as an entity somewhere else in
    the book.
    """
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
    """Tell whether the model has found so many entities without capitals that sampling is unsafe.

    Sampling looks only at capitalised words, so it would miss most of those entities. They occur
    with some models, some entity types and some writing systems.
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
    """Return a prediction for every sentence, including those that the model has not read.

    An unread mention gets the mean of the tag probabilities in the readings of the same name.
    """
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
    """Build the prediction for an unread sentence, given the tag probabilities of each word."""
    tags = (max(w, key=w.__getitem__) if sum(w.values()) > 0.5 else "O" for w in words)
    return Prediction("book", sentence, 0, (), tuple(tags), tuple(words), truncated=False)
