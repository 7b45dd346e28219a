"""Defines the claims that the report tests, such as "Context helps".

A claim is about a difference between the scores of cells. A `Cell` is one method that a study
scores: a heuristic, a number k of context sentences, a decoding and a mode. In the plain mode, the
model reads the heuristic's first k sentences. In the oracle mode, the gold tags are used to pick
among the heuristic's sentences.

Each claim compares means over cells, so that no claim depends on picking the best of many scores.
"""

from collections.abc import Sequence
from itertools import pairwise

from context_ner.experiments import EXPERIMENTS
from context_ner.experiments.cells import (
    BASELINE_CELL,
    GRID_MODES,
    ORACLE_MODE,
    PAPERS_BASELINE_CELL,
    PLAIN_MODE,
    Cell,
)
from context_ner.experiments.claims import (
    Claim,
    Condition,
    Terms,
    against,
    claim_of,
    difference,
    negated,
)
from context_ner.prediction.decoding import DECODINGS, PLAIN_DECODING
from context_ner.retrieval.heuristics import BASELINE, DEPTH
from context_ner.study.grid import RESTRICTED_PAIR

# A method "matches" another method if it is worse by less than this many F1 points. The margin is a
# third of the largest gain that the paper reports.
MARGIN = 0.5
CONTEXT_HELPS, DECODING_HELPS = "Context helps", "Decoding helps"
GLOBAL_MATCHES_LOCAL = "Global context matches local"
BM25, RESTRICTED = RESTRICTED_PAIR


def papers_claims(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Return the paper's six claims, each with the conditions that must be met for it to hold."""
    plain, oracles = (_papers_cells(cells, ks, mode) for mode in GRID_MODES)
    helps, in_recall = _claims_of_a_gain(plain, BASELINE_CELL, "no context")

    def global_minus_local(among: list[Cell]) -> Terms:
        def at(k: int, kind: str) -> list[Cell]:
            return [cell for cell in among if cell.k == k and cell.kind == kind]

        return difference((at(k, "global"), at(k, "local")) for k in ks)

    def peak(k: int) -> Condition:
        at_k = [cell for cell in oracles if cell.k == k and cell._replace(k=1) in cells]
        terms = difference([([cell._replace(k=1) for cell in at_k], at_k)])
        return Condition(f"Oracles at k = 1 − the same at k = {k}", terms)

    both_kinds = "a local and a global one, such as before and bm25, at the same k"
    distant = [cell._replace(heuristic=RESTRICTED) for cell in oracles if cell.heuristic == BM25]
    return [
        helps,
        Claim(
            GLOBAL_MATCHES_LOCAL,
            [Condition("Global − local heuristics", global_minus_local(plain), -MARGIN)],
            f"heuristics: {both_kinds}",
        ),
        Claim(
            "Global oracles beat local ones",
            [Condition("Global − local oracles", global_minus_local(oracles))],
            f"oracles: {both_kinds}",
        ),
        Claim(
            "Oracles peak at k = 1",
            [peak(k) for k in sorted(ks) if k > 1],
            "one of the paper's oracles, at k = 1 and a larger k",
        ),
        Claim(
            "Local context is dispensable",
            [
                Condition(
                    f"Oracle {RESTRICTED} − oracle {BM25}",
                    against(distant, cells, heuristic=BM25),
                    -MARGIN,
                )
            ],
            f"the oracles {BM25} and {RESTRICTED}",
        ),
        in_recall,
    ]


def against_papers_baseline(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Return the paper's two claims about the gain from context, measured against its baseline.

    The paper's baseline is a model that was trained without context. The paper's other four claims
    compare one kind or amount of context with another, so they need no baseline.
    """
    plain = _papers_cells(cells, ks, PLAIN_MODE)
    if PAPERS_BASELINE_CELL not in cells or not plain:
        return []
    return list(_claims_of_a_gain(plain, PAPERS_BASELINE_CELL, "the paper's baseline"))


def _papers_cells(cells: Sequence[Cell], ks: Sequence[int], mode: str) -> list[Cell]:
    ours = [c for c in cells if c.has_plain_decoding and c.k in ks and c.heuristic != RESTRICTED]
    return [cell for cell in ours if cell.mode == mode and cell.has_papers_heuristic]


def _claims_of_a_gain(plain: Sequence[Cell], baseline: Cell, name: str) -> tuple[Claim, Claim]:
    """Return the claim that context helps, and the claim that the gain is in recall.

    Both claims compare the cells in `plain` with `baseline`.
    """
    f1, recall, precision = (
        difference([(plain, [baseline])], metric) for metric in ("f1", "recall", "precision")
    )
    needs = "one of the paper's heuristics"
    in_recall = [
        Condition(f"Recall: the paper's heuristics − {name}", recall),
        Condition("That gain − the gain in precision", recall + negated(precision)),
    ]
    return (
        claim_of(CONTEXT_HELPS, f"The paper's heuristics − {name}", f1, needs),
        Claim("The gain is in recall", in_recall, needs),
    )


def controls(cells: Sequence[Cell], ks: Sequence[int], shares_model: bool) -> list[Claim]:
    """Return the claims that test where a gain comes from.

    `shares_model` says whether all heuristics are tested with one model.
    """
    plain = [cell for cell in cells if cell.has_plain_decoding]
    papers = [cell for cell in plain if cell.has_papers_heuristic]
    retrieving = [cell for cell in papers if cell.is_plain and cell.k in ks]
    if shares_model:
        trained = "The shared model at k = 0 − the paper's baseline"
        training = against([BASELINE_CELL], cells, mode=PAPERS_BASELINE_CELL.mode)
    else:
        trained = "Each heuristic's model at k = 0 − the baseline's"
        alone = [cell for cell in papers if cell.is_plain and cell.k == 0]
        training = against(alone, cells, heuristic=BASELINE)
    informed = [c for c in papers if c.is_oracle and c.heuristic in (BM25, "samenoun")]
    return [
        claim_of(
            "Training on context helps by itself",
            trained,
            training,
            "a model for each heuristic (training.shared_on: [])",
        ),
        claim_of(
            "Retrieval helps a given model",
            "The paper's heuristics − their own models at k = 0",
            against(retrieving, cells, k=0),
            "one of the paper's heuristics",
        ),
        claim_of(
            "Good candidates beat chance",
            f"{_oracles_named(informed)} − oracle random",
            against(informed, cells, heuristic="random"),
            f"the oracles random, and samenoun or {BM25}",
        ),
        *of_experiments("controls", cells, ks),
    ]


def of_experiments(section: str, cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Return the claims that the entries of `EXPERIMENTS` define for one section of the report."""
    experiments = (each for each in EXPERIMENTS.values() if each.section == section)
    return [claim for each in experiments for claim in each.claims_about(cells, ks)]


def improvements(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Return the claims about those decodings and heuristics of a study that the paper lacks."""
    decodings = [name for name in DECODINGS if BASELINE_CELL._replace(decoding=name) in cells]
    decoded = cell_to_decode(cells)
    claims = [
        claim_of(
            f"Decoding: {name} beats {simpler}",
            f"{decoded.heuristic if decoded.k else 'No context'}: {name} − {simpler}",
            against([decoded._replace(decoding=name)], cells, decoding=simpler),
        )
        for simpler, name in pairwise(decodings)
    ]
    if len(decodings) > 1:
        last = decoded._replace(decoding=decodings[-1])
        context = f"With {decoded.heuristic}" if decoded.k else "Without retrieval"
        measure = f"{context}, {last.decoding} decoding − plain"
        terms = against([last], cells, decoding=PLAIN_DECODING.name)
        overall = claim_of(DECODING_HELPS, measure, terms)
        claims = [overall, *claims] if len(claims) > 1 else [overall]
    new = [c for c in cells if c.kind in ("guided", "own") and c.is_plain and c.k in ks]
    if len({cell.heuristic for cell in new}) > 1 and not _papers_cells(cells, ks, PLAIN_MODE):
        terms = difference([([cell for cell in new if cell.has_plain_decoding], [BASELINE_CELL])])
        claims.append(claim_of(CONTEXT_HELPS, "The heuristics − no context, both plain", terms))
    for name in dict.fromkeys(cell.heuristic for cell in new):
        for decoding in dict.fromkeys([decodings[0], decodings[-1]]):
            own = [cell for cell in new if (cell.heuristic, cell.decoding) == (name, decoding)]
            terms = against(own, cells, heuristic=BASELINE, k=0)
            title = f"Context: {name} helps, with {decoding} decoding"
            claims.append(claim_of(title, f"{name} − no context, both {decoding}", terms))
        own = [cell for cell in new if cell.heuristic == name and cell.has_plain_decoding]
        if headroom := negated(against(own, cells, mode=ORACLE_MODE)):
            claims.append(claim_of(f"An oracle beats {name}", f"Its oracle − {name}", headroom))
    return claims


def cell_to_decode(cells: Sequence[Cell]) -> Cell:
    """Return the cell on which decodings are compared.

    The cell has the context that the command `context-ner tag` would use. That context is the
    sentence's passage (a group of consecutive sentences), if the study tests passages. Otherwise
    the cell has no context.
    """
    passages = Cell("passage", PLAIN_MODE, DEPTH)
    return passages if passages in cells else BASELINE_CELL


def _oracles_named(cells: Sequence[Cell]) -> str:
    names = sorted({cell.heuristic for cell in cells}, reverse=True)
    noun = "Oracles" if len(names) > 1 else "Oracle"
    return f"{noun} {' and '.join(names)}"
