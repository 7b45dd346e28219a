"""What a reviewer's decisions mean in the text."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from context_ner.correction.book import NOTHING, Book
from context_ner.correction.characters import normalise
from context_ner.correction.decisions import Decision
from context_ner.correction.places import Places
from context_ner.correction.questions import Question
from context_ner.errors import UserError
from context_ner.tags import Entity


@dataclass(frozen=True)
class Verdict:
    """A decision at one mention."""

    question: str
    book: str
    asked: Entity
    answer: Entity | None  # None rejects the proposal


def interpret(
    decisions: Sequence[Decision],
    books: Sequence[Book],
    questions: Sequence[Question],
    types: Collection[str],
) -> list[Verdict]:
    if not decisions:
        return []
    places, by_name = Places(books), {book.name: book for book in books}
    by_id = {question.id: question for question in questions}
    sources: dict[Verdict, str] = {}
    for decision in decisions:
        mentions = _find_mentions(decision, places)
        if question := by_id.get(decision.id):
            if question.spans[0].type != decision.proposed:
                raise UserError(
                    f"{decision.source}: `proposed` is not what this question proposes now. "
                    "Restore it, and put the change in `decision`."
                )
            mentions += [(question.book, span) for span in question.spans]
        for name, span in mentions:
            answer = _answer_at(decision, by_name[name], span, types)
            sources[Verdict(decision.id, name, span, answer)] = decision.source
    _check_agreement(sources)
    return sorted(
        sources, key=lambda verdict: (verdict.book, verdict.asked.start, verdict.question)
    )


def _find_mentions(decision: Decision, places: Places) -> list[tuple[str, Entity]]:
    mentions = []
    for place in decision.places:
        if not (found := places.find(place)):
            raise UserError(
                f"{decision.source}: this decision no longer matches the text. The words around "
                "a mention have changed, or the book was renamed. Clear the decision to be asked "
                "again."
            )
        name, start, end = found
        mentions.append((name, Entity(start, end, decision.proposed)))
    return mentions


def _answer_at(
    decision: Decision, book: Book, span: Entity, types: Collection[str]
) -> Entity | None:
    if decision.answer.lower() == "reject":
        return None
    if decision.answer.lower() == "accept":
        return span
    typed, _, words = (part.strip() for part in decision.answer.partition(":"))
    known = [NOTHING, *sorted(types)]
    kind = typed if typed in known else {name.lower(): name for name in known}.get(typed.lower())
    if kind is None:
        raise UserError(
            f"{decision.source}: {decision.answer!r} is not a decision. Write accept, reject, "
            f"a type ({', '.join(known)}), or a type and words, as in `PER: Mr Holmes`."
        )
    if not words:
        return replace(span, type=kind)
    if found := _find_words(book, span, words):
        return Entity(*found, kind)
    around = book.text(span.start - 5, span.end + 5)
    raise UserError(f"{decision.source}: the mention in {around!r} is not at the words {words!r}.")


def _find_words(book: Book, span: Entity, words: str) -> tuple[int, int] | None:
    """Spaces are ignored, so the reviewer need not know how the text is cut into tokens."""
    wanted = normalise("".join(words.split()))
    matches = [
        (start, end)
        for start in range(max(0, span.start - len(wanted)), span.end)
        for end in range(max(start, span.start) + 1, start + len(wanted) + 1)
        if book.is_unbroken(start, end) and normalise("".join(book.tokens[start:end])) == wanted
    ]
    return min(matches, key=lambda m: (abs(m[0] - span.start), m[1]), default=None)


def _check_agreement(sources: Mapping[Verdict, str]) -> None:
    claims: dict[tuple[object, ...], Verdict] = {}
    for verdict, source in sources.items():
        tokens = verdict.answer.indices if verdict.answer else ()
        same_question = (verdict.book, verdict.asked)
        for key in [same_question, *((verdict.book, index) for index in tokens)]:
            other = claims.setdefault(key, verdict)
            both_clear = all(v.answer and v.answer.type == NOTHING for v in (verdict, other))
            if other.answer != verdict.answer and not both_clear:
                raise UserError(
                    f"{sources[other]} and {source} decide the same words differently. Change one."
                )
