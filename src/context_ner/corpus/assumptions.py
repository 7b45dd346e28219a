"""Counts the gold mentions on which some of our prediction methods would fail.

These methods make assumptions about names, for example that every name has a capital letter. The
module study/unsuitable_methods.py turns a method off if too many mentions break its assumption.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from context_ner.corpus.capitals import is_capitalised, words_like_names
from context_ner.corpus.documents import Document
from context_ner.corpus.tags import find_entities

# The kinds of mention that break an assumption.
UNCAPITALISED = "uncapitalised"  # No word of the mention has a capital.
# No word in the mention's sentence looks like a name. Skimming, which saves time by not running the
# model on such sentences, would miss the mention.
SKIMMED = "skimmed"
# One of the mention's capitalised words usually has a different tag in the document. Averaging that
# word's probabilities over the document would give the mention the wrong tag.
OUTVOTED = "outvoted"
TOUCHING = "touching"  # The mention directly follows another mention of the same type.


def count_exceptions(document: Document, renamed: Mapping[str, str]) -> Counter[str]:
    """Count the mentions that break each assumption.

    The key "mentions" holds the total number of mentions. `renamed` maps an entity type in the
    corpus to the type that replaces it, such as PERSON to PER.
    """
    like_names = words_like_names([sentence.tokens for sentence in document.sentences])
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in document.sentences:
        for token, tag in zip(sentence.tokens, sentence.tags, strict=True):
            if is_capitalised(token):
                kind = tag[2:] or "O"
                types[token.lower()][renamed.get(kind, kind)] += 1
    counts = Counter[str]()
    for sentence in document.sentences:
        found = [(e, renamed.get(e.type, e.type)) for e in find_entities(sentence.tags)]
        found = [(entity, kind) for entity, kind in found if kind != "O"]
        counts[TOUCHING] += sum((a.end, x) == (b.start, y) for (a, x), (b, y) in pairwise(found))
        for entity, kind in found:
            words = filter(is_capitalised, sentence.tokens[entity.start : entity.end])
            votes = [types[word.lower()] for word in words]
            counts["mentions"] += 1
            is_outvoted = any(max(each.values()) > 1.5 * each[kind] for each in votes)
            counts[UNCAPITALISED] += 0 if votes else 1
            counts[SKIMMED] += 1 if like_names.isdisjoint(sentence.tokens) else 0
            counts[OUTVOTED] += 1 if is_outvoted else 0
    return counts
