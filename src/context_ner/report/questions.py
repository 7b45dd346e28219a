"""Defines the claims with which the report tests questions that the paper leaves open."""

from collections.abc import Iterator, Sequence

from context_ner.evaluation.selection import reaches, ways_to_give_context
from context_ner.experiments.cells import ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.experiments.claims import Claim, against, claim_of
from context_ner.report.claims import of_experiments
from context_ner.retrieval.heuristics import EMBEDDINGS, heuristic_named


def open_questions(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Return those claims about open questions that the study can test.

    `cells` lists the methods that the study scored. A claim can be tested only if the methods that
    it compares are among them.
    """
    claims = *_of_reach(cells), *of_experiments("questions", cells, ks), *_of_embeddings(cells)
    return [claim for claim in claims if claim.conditions[0].terms]


def _of_reach(cells: Sequence[Cell]) -> Iterator[Claim]:
    for name, cell in ways_to_give_context(cells).items():
        for mode, words in reaches(cells).items():
            if heuristic_named(cell.heuristic).kind != "local":
                yield claim_of(
                    f"{name} gains from beyond {words:,} words",
                    f"No limit − a reach of {words:,} words",
                    against([cell], cells, mode=mode),
                )


def _of_embeddings(cells: Sequence[Cell]) -> Iterator[Claim]:
    undecoded = [cell for cell in cells if cell.has_plain_decoding and cell.k]
    for mode, kind in ((PLAIN_MODE, "a heuristic"), (ORACLE_MODE, "an oracle")):
        own = [cell for cell in undecoded if (cell.heuristic, cell.mode) == (EMBEDDINGS, mode)]
        terms = against(own, cells, heuristic="bm25")
        yield claim_of(f"{EMBEDDINGS} beats bm25 as {kind}", f"{EMBEDDINGS} − bm25", terms)
