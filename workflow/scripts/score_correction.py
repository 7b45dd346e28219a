"""Scores the correction rules, which flag likely annotation errors in a corpus.

The gold standard is a reference corpus, which is a corrected version of the same corpus.
"""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from context_ner.correction.alignment import answer_for
from context_ner.correction.drafting import draft_character_list
from context_ner.correction.evaluation import Case, score_corrections, score_rules
from context_ner.correction.evidence_files import gather_evidence
from context_ner.correction.normalisation import Form, read_books
from context_ner.correction.questions import QUESTIONS, ask_questions
from context_ner.correction.simulation import simulate_review
from context_ner.files.tables import write_table
from context_ner.names.variants import as_name, name_variants
from context_ner.progress import Progress
from context_ner.runner.job import run_job


def main(
    corpus: Path,
    characters: Path,
    reference: Path,
    questions: Path,
    form: Form,
    apply: list[str],
    review: list[str],
    focus: list[str],
    groups: dict[str, str],
    scores: Path,
    rules: Path,
    curve: Path,
    lists: Path,
    opinions: Path | None = None,
) -> None:
    references = {book.name: book for book in read_books(reference, form)[0]}
    asked, progress = QUESTIONS.read(questions), Progress("aligning", len(references))
    cases = []
    with_lists: dict[str, list[Case]] = {"given": [], "drafted": [], "none": []}
    for evidence in gather_evidence(corpus, form, characters, {}, opinions):
        book, unlisted = evidence.book, replace(evidence, listed=set())
        own = [question for question in asked if question.book == book.name]
        answer = answer_for(book, references[book.name])
        cases.append(Case(book, groups.get(book.name, ""), own, answer, evidence.opinions))
        drafted = name_variants(as_name(n) for each in draft_character_list(unlisted) for n in each)
        for kind, listed in zip(with_lists, (evidence.listed, drafted, set()), strict=True):
            flagged = ask_questions(replace(evidence, listed=listed), apply, review)
            with_lists[kind].append(replace(cases[-1], questions=flagged))
        progress.advance()
    write_table(scores, score_corrections(cases))
    write_table(rules, score_rules(cases))
    write_table(curve, simulate_review(cases, focus))
    tables = (score_corrections(each).assign(lists=kind) for kind, each in with_lists.items())
    write_table(lists, pd.concat(tables).query("stage == 'after' and type == 'PER'"))


if __name__ == "__main__":
    run_job(main)
