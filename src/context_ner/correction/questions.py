"""Runs the correction rules, and groups their findings into questions for a reviewer.

A *flag* is a span that a rule finds wrongly tagged, with the type that the rule proposes for it. A
*question* groups all the flags in a book that have the same words, tags and proposed type.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from statistics import fmean

from context_ner.corpus.tags import Entity
from context_ner.correction.anchors import code_of
from context_ner.correction.book import Book, types_of
from context_ner.correction.evidence import Evidence
from context_ner.correction.rules import MODEL_TYPES, RULES
from context_ner.files.storage import Format

# A NER model is often confident even when it is wrong, so these two values limit its effect on a
# flag's confidence. The model's log-odds are multiplied by MODEL_WEIGHT. Before that, the model's
# probability is clipped to the range from MODEL_DOUBT to 1 - MODEL_DOUBT.
MODEL_WEIGHT = 0.5
MODEL_DOUBT = 0.03
# A question about only one mention of a group has an id such as "abcdefghij/2". This character
# separates the group's id from the mention's number.
ONE_MENTION = "/"


@dataclass(frozen=True)
class Question:
    """One proposed change, for all the flagged mentions in a book with the same words and tags."""

    id: str
    book: str
    spans: tuple[Entity, ...]  # The mentions, each with the proposed type.
    applied: tuple[Entity, ...]  # The mentions that a rule changes without waiting for a decision.
    # The rules that flagged the mentions. Rules that change tags automatically come first. Apart
    # from that, the rules are sorted from most to least reliable.
    rules: tuple[str, ...]
    confidence: float  # The estimated probability that the proposal is right.
    types: dict[str, float] = field(default_factory=dict)  # The model's probability of each type.

    @property
    def waiting(self) -> int:
        """Return the number of mentions that wait for a decision."""
        return len(self.spans) - len(self.applied)

    def only(self, index: int) -> "Question":
        """Return the same question about only one of its mentions."""
        span = self.spans[index]
        applied = (span,) if span in self.applied else ()
        return replace(
            self, id=f"{self.id}{ONE_MENTION}{index + 1}", spans=(span,), applied=applied
        )


QUESTIONS = Format("questions", 1, list[Question])


def ask_questions(
    evidence: Evidence, apply: Collection[str], review: Collection[str]
) -> list[Question]:
    """Run the rules on a book, and group their flags into questions.

    The rules named in `apply` change tags automatically. The rules named in `review` only propose
    changes, which wait for the reviewer's decision.
    """
    book = evidence.book
    rules_of: dict[Entity, list[str]] = defaultdict(list)
    in_use = sorted(
        RULES.keys() & {*apply, *review}, key=lambda n: (n not in apply, -RULES[n].prior, n)
    )
    for name in in_use:
        for span in set(RULES[name].find(evidence)):
            if book.entity_at.get(span.start) != span:
                rules_of[span].append(name)
    confidence = {span: _confidence(evidence, span, rules) for span, rules in rules_of.items()}
    applied = {span for span, rules in rules_of.items() if any(name in apply for name in rules)}

    # Where flags overlap, keep only the best one. The others are not needed, because the reviewer
    # can answer with a different type or span.
    best_first = sorted(
        rules_of, key=lambda s: (s not in applied, -confidence[s], s.start, s.end, s.type)
    )
    groups = defaultdict(list)
    for span in sorted(_without_overlaps(best_first), key=lambda span: span.start):
        groups[_question_id(book, span)].append(span)
    return [
        Question(
            question_id,
            book.name,
            tuple(spans),
            tuple(span for span in spans if span in applied),
            tuple(name for name in in_use if any(name in rules_of[span] for span in spans)),
            round(fmean(confidence[span] for span in spans), 3),
            _model_types(evidence, spans),
        )
        for question_id, spans in groups.items()
    ]


def _model_types(evidence: Evidence, spans: list[Entity]) -> dict[str, float]:
    return {
        kind: round(fmean(evidence.support(replace(span, type=kind)) or 0 for span in spans), 3)
        for kind in MODEL_TYPES
    }


def _question_id(book: Book, span: Entity) -> str:
    current = types_of(book.tags[span.start : span.end])
    return code_of(book.name, *book.words[span.start : span.end], *current, span.type)


def _confidence(evidence: Evidence, span: Entity, rules: list[str]) -> float:
    """Estimate the probability that a flag is correct.

    The estimate starts from the prior probability of each rule that raised the flag. The NER
    model's probability for the proposed type then raises or lowers it.
    """
    log_odds = _logit(1 - math.prod(1 - RULES[name].prior for name in rules))
    if (support := evidence.support(span)) is not None:
        log_odds += MODEL_WEIGHT * _logit(min(max(support, MODEL_DOUBT), 1 - MODEL_DOUBT))
    return 1 / (1 + math.exp(-log_odds))


def _logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def _without_overlaps(spans: Iterable[Entity]) -> list[Entity]:
    """Go through the spans in order, and keep each one that overlaps no span kept so far."""
    kept, taken = [], set[int]()
    for span in spans:
        if taken.isdisjoint(span.indices):
            kept.append(span)
            taken.update(span.indices)
    return kept
