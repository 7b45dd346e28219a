from pathlib import Path

from context_ner.corpus.conll import read_conll
from context_ner.corpus.reading import find_conll_files
from context_ner.corpus.sources import LIST_SUFFIX
from context_ner.correction.evidence import Evidence
from context_ner.correction.normalisation import Form, normalise_form
from context_ner.correction.opinions import OPINIONS
from context_ner.correction.questions import QUESTIONS, ask_questions
from context_ner.names.variants import name_variants, read_character_list


def main(
    corpus: Path,
    characters: Path,
    form: Form,
    apply: list[str],
    review: list[str],
    questions: Path,
    opinions: Path | None = None,
) -> None:
    by_book = OPINIONS.read(opinions) if opinions else {}
    asked = []
    for file in find_conll_files(corpus):
        listed = characters / f"{file.stem}{LIST_SUFFIX}"
        names = name_variants(read_character_list(listed)) if listed.is_file() else set()
        for document in read_conll(file):
            book, _ = normalise_form(document, form)
            asked += ask_questions(Evidence(book, names, by_book.get(book.name)), apply, review)
    QUESTIONS.write(questions, asked)
