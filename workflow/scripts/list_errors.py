from pathlib import Path

from context_ner.documents import DOCUMENTS
from context_ner.error_list import COLUMNS, ERROR_LISTS, as_row
from context_ner.grid import Evaluation, TestedKs
from context_ner.spreadsheets import write_spreadsheet


def main(
    lists: list[Path], documents: Path, evaluations: list[Evaluation], ks: TestedKs, errors: Path
) -> None:
    by_name = {document.name: document for document in DOCUMENTS.read(documents)}
    rows = (
        (
            *(e.heuristic, e.mode == "oracle", cell.k, cell.decoding, e.fold, e.run),
            *as_row(error, by_name[error.document]),
        )
        for path, e in zip(lists, evaluations, strict=True)
        for cell in ERROR_LISTS.read(path)
        if cell.k in ks[e.mode][e.heuristic]
        for error in cell.errors
    )
    write_spreadsheet(errors, f"heuristic,oracle,k,decoding,fold,run,{COLUMNS}", rows)
