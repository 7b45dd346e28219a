"""Turns a model's probabilities into tags.

A "decoding" is one method of doing that. To add a decoding, put it in `DECODINGS` at the end of
this file.

Some decodings use "pooling", which mixes a word's probabilities with their mean over all the word's
mentions in the document. The function `pool` implements it.

A "path" is a sequence of tags for one sentence. A path is "valid" if every I-X follows a B-X or an
I-X, where X is any entity type.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from context_ner.corpus.assumptions import OUTVOTED, TOUCHING, UNCAPITALISED
from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.documents import Text
from context_ner.corpus.tags import continues, find_entities
from context_ner.prediction.tagger import NEGLIGIBLE, Chances, Prediction, Probabilities
from context_ner.retrieval.groups import parts_of

Tags = tuple[str, ...]

# These two constants were chosen on held-out books: see docs/method.md.
# Pooling gives this weight to the mean over a word's mentions, and the remaining weight to the
# probabilities of the mention that is being tagged.
DOCUMENT_SHARE = 0.85
# The assumed probability that an entity starts directly after another entity of the same type.
ADJACENT_NAMES = 0.002


@dataclass(frozen=True)
class Decoding:
    """One way to turn probabilities into tags."""

    name: str
    # One or more whole sentences that explain the decoding in the glossary of a study's report.
    description: str
    # A function that returns one sentence's tags. It gets the sentence's probabilities, with a row
    # for each word, and the label of each column. If `choose` is None, each word keeps the tag that
    # the model found likeliest.
    choose: Callable[[Probabilities, Tags], Tags] | None = None
    # A function that changes a whole document's probabilities before `choose` runs. It gets the
    # document's tokens, each sentence's probabilities, and the label of each column.
    adjust: Callable[[Text, Sequence[Probabilities], Tags], list[Probabilities]] | None = None
    # The kinds of mention that this decoding gets wrong, as defined in corpus/assumptions.py. For
    # example, TOUCHING stands for a mention that directly follows another of the same type. A study
    # does not use the decoding if the study's corpus has many such mentions.
    fails_on: tuple[str, ...] = ()
    # A short phrase for what this decoding does beyond the previous one in `DECODINGS`. The report
    # uses the phrase to explain a gain in F1, as in "+1.0 from pooling".
    adds: str = ""

    @property
    def pools(self) -> bool:
        return self.adjust is pool


@dataclass(frozen=True)
class DecodedSentence:
    """A sentence's tags, with the probabilities from which they were chosen."""

    tags: Tags
    probabilities: Probabilities  # after any pooling
    labels: Tags  # the label of each column of `probabilities`

    def confidence(self, words: range, types: Collection[str]) -> float:
        """Return the model's confidence that the words at the indices `words` have one of `types`.

        For each word, the probabilities of the B and I labels of those types are added up. The
        confidence is the lowest of these sums.
        """
        of_types = [label[2:] in types for label in self.labels]
        weakest = self.probabilities[words.start : words.stop, of_types].sum(-1).min()
        return round(min(1.0, float(weakest)), 3)

    def without_doubtful_entities(self, least_confidence: float) -> "DecodedSentence":
        """Return a copy without the entities whose confidence is below `least_confidence`."""
        tags = list(self.tags)
        for entity in find_entities(self.tags):
            if self.confidence(entity.indices, [entity.type]) < least_confidence:
                tags[entity.start : entity.end] = ["O"] * len(entity.indices)
        return replace(self, tags=tuple(tags))


def decode(
    text: Text,
    predictions: Sequence[Prediction],
    decoding: str,
    reach: int | None = None,
) -> list[Tags]:
    """Return the tags of each sentence of one document.

    If `reach` is given, the document is cut into consecutive parts of up to that many words.
    Pooling then averages only over the mentions within one part.
    """
    if not DECODINGS[decoding].choose:
        return [prediction.tags for prediction in predictions]
    parts = (slice(part.start, part.stop) for part in parts_of(text, reach))
    decoded = (decode_sentences(text[part], predictions[part], decoding) for part in parts)
    return [sentence.tags for part in decoded for sentence in part]


def decode_sentences(
    text: Text, predictions: Sequence[Prediction], decoding: str
) -> list[DecodedSentence]:
    """Decode a text, given a prediction for each of its sentences."""
    types = sorted({tag[2:] for p in predictions for word in p.probabilities for tag in word})
    labels = ("O", *(f"{prefix}-{name}" for name in types for prefix in "BI"))
    sentences = [as_array(prediction.probabilities, labels) for prediction in predictions]
    choose = DECODINGS[decoding].choose
    adjust = DECODINGS[decoding].adjust
    if adjust and sentences:
        sentences = adjust(text, sentences, labels)
    if choose:
        paths = [choose(rows, labels) for rows in sentences]
    else:
        paths = [prediction.tags for prediction in predictions]
    return [DecodedSentence(*each, labels) for each in zip(paths, sentences, strict=True)]


def as_array(chances: Chances, labels: Sequence[str]) -> Probabilities:
    """Turn a sentence's stored probabilities into an array with a column for each label.

    The probability of O is not stored, so it is computed as 1 minus the sum of the other labels.
    """
    rows = np.zeros((len(chances), len(labels)))
    for word, by_tag in enumerate(chances):
        for tag, probability in by_tag.items():
            rows[word, labels.index(tag)] = probability
    rows[:, labels.index("O")] = 1 - rows.sum(-1)
    return rows.clip(min=NEGLIGIBLE / 10)


def pool(
    text: Text, sentences: Sequence[Probabilities], labels: Sequence[str]
) -> list[Probabilities]:
    """Mix each capitalised word's probabilities with their mean over all the word's mentions.

    A word's mentions are its capitalised occurrences in `text`. Only the probabilities of the
    entity types and of O are mixed. Whether a mention begins or continues an entity is not pooled,
    so each mention keeps its own ratio of B to I.
    """
    rows = np.concatenate(sentences)
    mentions = defaultdict(list)
    for index, token in enumerate(token for tokens in text for token in tokens):
        if is_capitalised(token):
            mentions[token.lower()].append(index)
    # Multiplying by `same_type` adds up the probabilities of labels with the same type, such as
    # B-PER and I-PER. `same_prefix` does the same for labels such as B-PER and B-LOC.
    same_type = np.array([[a[2:] == b[2:] for a in labels] for b in labels], dtype=float)
    same_prefix = np.array([[a[0] == b[0] for a in labels] for b in labels], dtype=float)
    is_entity = np.array([label != "O" for label in labels])
    for at in mentions.values():
        types = rows[at] @ same_type
        mixed = (1 - DOCUMENT_SHARE) * types + DOCUMENT_SHARE * types.mean(0)
        prefixes = rows[at] @ same_prefix / (rows[at] @ is_entity)[:, None].clip(min=1e-9)
        rows[at] = mixed * np.where(is_entity, prefixes, 1)
    return np.split(rows, np.cumsum([len(tokens) for tokens in text])[:-1])


def best_valid_path(rows: Probabilities, labels: Tags, adjacent: float = 1) -> Tags:
    """Return the likeliest valid sequence of tags for one sentence, by Viterbi decoding.

    `adjacent` is a penalty factor. A path's probability is multiplied by it each time that an
    entity starts directly after another entity of the same type.
    """
    costs = _step_costs(labels, adjacent)
    path = rows.argmax(-1).tolist()
    # First try the path that gives each word its likeliest label. If none of its transitions is
    # forbidden or penalised, it is already the best path, and the search can be skipped.
    if costs[[labels.index("O"), *path[:-1]], path].any():
        best = costs[labels.index("O")] + np.log(rows[0])
        origins = []
        for row in np.log(rows[1:]):
            steps = best[:, None] + costs
            origins.append(steps.argmax(0))
            best = steps.max(0) + row
        path = [best.argmax()]
        for origin in reversed(origins):
            path.append(origin[path[-1]])
        path.reverse()
    return tuple(labels[label] for label in path)


def joined_path(rows: Probabilities, labels: Tags) -> Tags:
    """Return the best valid path, with a penalty for adjacent entities of the same type.

    The penalty keeps a name such as "Mr. Holmes" from being split into two entities.
    """
    return best_valid_path(rows, labels, ADJACENT_NAMES)


def merged_path(rows: Probabilities, labels: Tags) -> Tags:
    """Add each word's probability of B-X to its probability of I-X, and then run `joined_path`.

    For example, if the model gives B-LOC to both words of "Bag End", they become one entity.
    """
    return joined_path(rows @ _counting_b_as_i(labels), labels)


@cache
def _counting_b_as_i(labels: Tags) -> Probabilities:
    """Return the matrix that adds the probability of each B-X to that of I-X."""
    return np.array([[b in (a, f"I{a[1:]}") for b in labels] for a in labels], dtype=float)


@cache
def _step_costs(labels: Tags, adjacent: float) -> Probabilities:
    """Return what each transition adds to a path's log probability.

    The matrix has a row for the earlier label, and a column for the later one.
    """

    def cost(before: str, tag: str) -> float:
        if tag[0] == "I":
            return 0 if continues(before, tag) else -math.inf
        return math.log(adjacent) if tag[0] == "B" and tag[2:] == before[2:] else 0

    return np.array([[cost(before, tag) for tag in labels] for before in labels], dtype=float)


def opening_with_b(predictions: Sequence[Prediction]) -> list[Prediction]:
    """Correct the probabilities of a model that starts most entities with I instead of B.

    A model that was trained on the IO or IOB1 scheme starts entities with I, which a valid path
    does not allow. For such a model, this function moves probability from I to B at the start of
    each entity.

    The predictions of any other model are returned unchanged. When such a model starts an entity
    with I, that is a useful sign that the entity really starts one word earlier.
    """
    openings = [
        (p.probabilities[e.start], e.type) for p in predictions for e in find_entities(p.tags)
    ]
    with_i = sum(
        1 for word, kind in openings if word.get(f"I-{kind}", 0) > word.get(f"B-{kind}", 0)
    )
    if 2 * with_i > len(openings):
        return [_moved_to_b(prediction) for prediction in predictions]
    return list(predictions)


def _moved_to_b(prediction: Prediction) -> Prediction:
    """Move part of each word's probability of I-X to B-X.

    The less likely the previous word is to have type X, the larger the part that is moved.
    """
    words = tuple(dict(word) for word in prediction.probabilities)
    for before, word in zip(({}, *words), words, strict=False):
        for inside in [tag for tag in word if tag[0] == "I"]:
            begin = f"B{inside[1:]}"
            # At least a tenth of the probability stays on I, because pooling may later make the
            # previous word part of an entity.
            stays = max(before.get(begin, 0) + before.get(inside, 0), 0.1)
            word[begin] = word.get(begin, 0) + word[inside] * (1 - stays)
            word[inside] *= stays
    return replace(prediction, probabilities=words)


PLAIN_DECODING = Decoding("plain", "Each word gets its likeliest tag.")
VALID_PATH = Decoding(
    "valid_path",
    "The likeliest sequence of tags in which every I- continues a name.",
    choose=best_valid_path,
    adds="allowing only valid sequences of tags",
)
POOLED = Decoding(
    "pooled",
    "Each capitalised word's probabilities are mixed with their mean over the document. The "
    "likeliest valid sequence of tags is then chosen.",
    choose=best_valid_path,
    adjust=pool,
    fails_on=(UNCAPITALISED, OUTVOTED),
    adds="pooling",
)
JOINED = Decoding(
    "joined",
    "Each capitalised word's probabilities are mixed with their mean over the document. The "
    "likeliest valid tags are then chosen, and a name seldom starts right after one of its type.",
    choose=joined_path,
    adjust=pool,
    fails_on=(OUTVOTED, TOUCHING),
    adds="joining names that the model split",
)
MERGED = Decoding(
    "merged",
    "This works like joined. In addition, a word that would start a name right after one of the "
    "same type continues that name.",
    choose=merged_path,
    adjust=pool,
    fails_on=(OUTVOTED, TOUCHING),
    adds="joining names that the model split",
)

# A report compares each decoding with the one before it in this list.
DECODINGS = {each.name: each for each in (PLAIN_DECODING, VALID_PATH, POOLED, JOINED, MERGED)}


def place_of(decoding: str) -> int:
    """Return a decoding's index in `DECODINGS`, which lists the simpler decodings first."""
    return list(DECODINGS).index(decoding)
