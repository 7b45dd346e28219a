"""Counts the gold mentions that break what some methods assume about names."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from context_ner.corpus.capitals import is_capitalised, words_like_names
from context_ner.corpus.documents import Document
from context_ner.corpus.tags import find_entities

# The kinds of mention that break an assumption.
UNCAPITALISED = "uncapitalised"
SKIMMED = "skimmed"  # in a sentence with nothing like a name
OUTVOTED = "outvoted"  # with a capitalised word that the document mostly tags otherwise
TOUCHING = "touching"  # right after another mention of its type


def count_exceptions(document: Document, renamed: Mapping[str, str]) -> Counter[str]:
    """Count a document's `mentions`, and those of each kind above."""
    like_names = words_like_names([sentence.tokens for sentence in document.sentences])
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in document.sentences:
        for token, tag in zip(sentence.tokens, sentence.tags, strict=True):
            if is_capitalised(token):
                types[token.lower()][renamed.get(kind := tag[2:] or "O", kind)] += 1
    counts = Counter[str]()
    for sentence in document.sentences:
        found = [(e, renamed.get(e.type, e.type)) for e in find_entities(sentence.tags)]
        found = [(entity, kind) for entity, kind in found if kind != "O"]
        counts[TOUCHING] += sum((a.end, x) == (b.start, y) for (a, x), (b, y) in pairwise(found))
        for entity, kind in found:
            words = filter(is_capitalised, sentence.tokens[entity.start : entity.end])
            votes = [types[word.lower()] for word in words]
            counts["mentions"] += 1
            counts[UNCAPITALISED] += not votes
            counts[SKIMMED] += like_names.isdisjoint(sentence.tokens)
            counts[OUTVOTED] += any(max(each.values()) > 1.5 * each[kind] for each in votes)
    return counts
