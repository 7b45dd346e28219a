"""Drafts a list of characters (the people in the story) for each book that has no such list.

The correction rules use these lists to find likely annotation errors.
"""

from pathlib import Path

from context_ner.corpus.sources import LIST_SUFFIX
from context_ner.correction.drafting import draft_character_list
from context_ner.correction.evidence_files import gather_evidence
from context_ner.correction.normalisation import Form
from context_ner.files.storage import write_text
from context_ner.runner.job import run_job


def main(
    corpus: Path, characters: Path, form: Form, folder: Path, opinions: Path | None = None
) -> None:
    drafted = 0
    for evidence in gather_evidence(corpus, form, characters, {}, opinions):
        file = folder / f"{evidence.book.name}{LIST_SUFFIX}"
        if not (evidence.listed or file.exists()):
            groups = ("".join(f"{n}\n" for n in names) for names in draft_character_list(evidence))
            write_text(file, "\n".join(groups))
            drafted += 1
    if drafted:
        print(
            f"Drafted {drafted} character lists in {folder}. Delete the lines that name no person, "
            "and add any names that are missing. The next run uses these lists."
        )
    else:
        print(f"Every book has a list already, beside it or in {folder}.")


if __name__ == "__main__":
    run_job(main)
