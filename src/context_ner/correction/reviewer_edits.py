"""Works out what a reviewer's decisions mean for each mention in the text.

A *decision* is the reviewer's answer in one row of a review spreadsheet, and a row may cover many
mentions. This module turns a decision into one *ruling* for each of those mentions.
"""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from context_ner.corpus.tags import Entity
from context_ner.correction.anchors import Places, find_again
from context_ner.correction.answers import ACCEPT, NO_ENTITY, REJECT
from context_ner.correction.book import NOTHING, Book, types_of
from context_ner.correction.decisions import PROPOSAL_WAS_EDITED, Decision
from context_ner.correction.questions import ONE_MENTION, Question
from context_ner.correction.rules import MODEL_TYPES
from context_ner.errors import UserError
from context_ner.files.workbooks import as_in_a_workbook
from context_ner.names.variants import normalise

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ruling:
    """A reviewer's decision about one mention.

    `question` is the id of the spreadsheet row. `asked` is the span and type that the row proposed.
    `answer` is the span and type that the reviewer chose.
    """

    question: str
    book: str
    asked: Entity
    answer: Entity | None  # None means that the reviewer rejected the proposal.


def interpret(
    decisions: Sequence[Decision],
    books: Sequence[Book],
    questions: Sequence[Question],
    renamed: Mapping[str, str],
) -> list[Ruling]:
    """Return the rulings that the decisions imply.

    Raise a UserError if a decision cannot be understood, or if two decisions contradict each other.
    """
    if not decisions:
        return []
    places, by_name = Places(books), {book.name: book for book in books}
    by_id = {question.id: question for question in questions}
    types = known_types(books, renamed)
    sources: dict[Ruling, str] = {}
    problems = []
    for decision in decisions:
        try:
            for name, span in _find_mentions(decision, places, by_id.get(decision.id), by_name):
                answer = _answer_at(decision, by_name[name], span, types)
                if answer is None or not _was_retagged(decision, by_name[name], span, renamed):
                    sources[Ruling(decision.id, name, span, answer)] = decision.source
        except UserError as problem:
            problems.append(str(problem))
    if problems:
        raise UserError("\n".join(problems))
    # A reviewer can decide a whole group of mentions, and also decide one of them separately. The
    # separate decision then overrides the group's decision.
    alone = {(each.book, each.asked) for each in sources if ONE_MENTION in each.question}
    sources = {
        each: source
        for each, source in sources.items()
        if ONE_MENTION in each.question or (each.book, each.asked) not in alone
    }
    _check_agreement(sources)
    return sorted(sources, key=lambda ruling: (ruling.book, ruling.asked.start, ruling.question))


def known_types(books: Sequence[Book], renamed: Mapping[str, str]) -> set[str]:
    """Return the entity types that a decision may name."""
    tagged = (entity.type for book in books for entity in book.entities)
    return {*MODEL_TYPES, *renamed.values(), *tagged} - {NOTHING}


def _find_mentions(
    decision: Decision, places: Places, question: Question | None, books: Mapping[str, Book]
) -> list[tuple[str, Entity]]:
    """Return the mentions that a decision applies to, each with the name of its book.

    These are the mentions that the decision's row lists. They also include any mentions that the
    correction rules have added to the same question since the row was written.
    """
    if question and question.spans[0].type != decision.proposed:
        raise UserError(f"{decision.source}: {PROPOSAL_WAS_EDITED}")
    found = {place for place in map(places.find, decision.places) if place}
    texts = [books[name].text(start, end) for name, start, end in found]
    # Count each mention's words in two ways, because the count depends on the sheet's format. A
    # form feed inside a token splits it into two words in a CSV file. In a workbook, the form feed
    # is replaced with a visible character, so the token stays one word.
    lengths = {len(form.split()) for text in texts for form in (text, as_in_a_workbook(text))}
    if question and decision.mention and lengths and len(decision.mention.split()) not in lengths:
        raise UserError(
            f"{decision.source}: `mention` was edited. Restore it, and put other words in "
            "`decision`, as in `PER: Mr Holmes`."
        )
    if question:
        found |= {(question.book, span.start, span.end) for span in question.spans}
    if len(found) < len(decision.places) and decision.book in books and decision.mention:
        again = find_again(books[decision.book], decision.mention, decision.context)
        found |= {(decision.book, start, end) for start, end in again}
    if (lost := len(decision.places) - len(found)) > 0:
        log.warning(
            f"Warning: {decision.source}: {lost} of its mentions can no longer be found, because "
            "the text has changed or the book was renamed. The decision is not applied there, and "
            "what the rules still flag is asked again."
        )
    return [(name, Entity(start, end, decision.proposed)) for name, start, end in sorted(found)]


def _was_retagged(decision: Decision, book: Book, span: Entity, renamed: Mapping[str, str]) -> bool:
    """Return whether a mention's tags in the corpus differ from those that its row showed.

    If they differ, the user has edited the corpus since the row was written. That edit is the
    user's more recent choice, so the decision must not override it. A warning tells the user so.
    """
    now = types_of(book.tags[span.start : span.end])
    if now in (decision.current, tuple(renamed.get(kind, kind) for kind in decision.current)):
        return False
    log.warning(
        f"Warning: {decision.source}: the tags at token {span.start} of {book.name} are no longer "
        "those in `current`, so this decision does not override them."
    )
    return True


def _answer_at(
    decision: Decision, book: Book, span: Entity, types: Collection[str]
) -> Entity | None:
    """Return the span and type that a decision gives to the mention at `span`.

    Return None if the decision rejects the proposed change.
    """
    if decision.answer.lower() in ACCEPT | REJECT and decision.answer not in types:
        return span if decision.answer.lower() in ACCEPT else None
    typed, _, words = (part.strip() for part in decision.answer.removeprefix("B-").partition(":"))
    known = [NOTHING, *sorted(types)]
    folded = {NO_ENTITY: NOTHING} | {name.lower(): name for name in known}
    kind = typed if typed in known else folded.get(typed.lower())
    if kind is None:
        message = (
            f"{decision.source}: {decision.answer!r} is not a decision. Write accept, reject, "
            f"none, a type ({', '.join(known)}), or a type and words, as in `PER: Mr Holmes`."
        )
        if typed.isupper() and " " not in typed:  # The answer looks like a new type.
            message += f" To add the type, set `types: {{{typed}: {typed}}}` under `correction`."
        raise UserError(message)
    if not words:
        return replace(span, type=kind)
    if found := _find_words(book, span, words):
        return Entity(*found, kind)
    around = book.text(span.start - 5, span.end + 5)
    raise UserError(
        f"{decision.source}: the mention in {around!r} is not at the words {words!r}. Copy them "
        "from the text, full stops included. They must overlap each mention, within its sentence."
    )


def _find_words(book: Book, span: Entity, words: str) -> tuple[int, int] | None:
    """Return the start and end of an occurrence of `words` that overlaps `span`, or None.

    If there are several, the one that starts nearest to the span's start is chosen. Spaces are
    ignored, so that the reviewer need not know how the text is tokenised.
    """
    wanted = normalise("".join(words.split()))
    matches = [
        (start, end)
        for start in range(max(0, span.start - len(wanted)), span.end)
        for end in range(max(start, span.start) + 1, start + len(wanted) + 1)
        if book.is_unbroken(start, end) and normalise("".join(book.tokens[start:end])) == wanted
    ]
    return min(matches, key=lambda m: (abs(m[0] - span.start), m[1]), default=None)


def _check_agreement(sources: Mapping[Ruling, str]) -> None:
    """Raise a UserError if two rulings give different answers for the same tokens."""
    claims: dict[tuple[object, ...], Ruling] = {}
    for ruling, source in sources.items():
        tokens = ruling.answer.indices if ruling.answer else ()
        same_question = (ruling.book, ruling.asked)
        for key in [same_question, *((ruling.book, index) for index in tokens)]:
            other = claims.setdefault(key, ruling)
            both_clear = all(v.answer and v.answer.type == NOTHING for v in (ruling, other))
            if other.answer != ruling.answer and not both_clear:
                raise UserError(
                    f"{sources[other]} and {source} decide the same words differently. Change one."
                )
