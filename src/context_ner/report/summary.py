"""The sentences that open the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import comb

import pandas as pd

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.choice import Choice
from context_ner.evaluation.selection import best_cell, best_method, methods_of, surely_beats
from context_ner.experiments.cells import BASELINE_CELL, ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.report.claims import CONTEXT_HELPS, DECODING_HELPS
from context_ner.report.terms import method_in_words
from context_ner.report.verdicts import Finding, Measurement, verdict_of
from context_ner.report.wording import Answer, bounds, full_name, points


def summarise(
    bootstrap: Bootstrap, findings: Mapping[str, Sequence[Finding]], choice: Choice
) -> Iterator[Answer]:
    yield _chosen_method(bootstrap, choice)
    yield from _highest_method(bootstrap, choice.cell)
    tested = (*findings["claims"], *findings.get("improvements", ()))
    by_title = {finding.claim.title: finding for finding in tested if finding.measurements}
    if helps := by_title.get(CONTEXT_HELPS):
        whose = "the paper's" if helps is findings["claims"][0] else "this study's"
        effect = _effect(*helps.measurements)
        evidence = f"On average, {whose} heuristics for picking it change F1 by {effect}"
        if findings.get("papers_baseline"):
            other = points(findings["papers_baseline"][0].measurements[0].alone)
            evidence += f" Against a model trained without context, they change it by {other}."
        yield _in_words("context", helps), evidence
    if finding := by_title.get(DECODING_HELPS):
        [measured] = finding.measurements
        meaning = "It is how the model's probabilities become tags."
        evidence = f"{meaning} {measured.condition.measure} is {_effect(measured)}"
        yield _in_words("decoding", finding), evidence
    yield from _highest(bootstrap, PLAIN_MODE, "heuristic")
    yield from _highest(bootstrap, ORACLE_MODE, "oracle")
    verdicts = Counter(f.verdict if f.measurements else "not tested" for f in findings["claims"])
    if set(verdicts) != {"not tested"}:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        yield "The paper's six claims:", f"{counts}."
    if questions := findings.get("questions"):
        yield "Questions that the paper leaves open.", _by_verdict(questions)


def _by_verdict(findings: Sequence[Finding]) -> str:
    """Names the claims that are decided, and counts the rest."""
    decided = [f"“{f.claim.title}” is {f.verdict}" for f in findings if f.verdict != "undecided"]
    rest = f"Claims left undecided: {len(findings) - len(decided)} of {len(findings)}"
    return f"{'. '.join([rest, *decided])}."


def _in_words(subject: str, finding: Finding) -> str:
    return {
        "supported": f"{subject.capitalize()} helps.",
        "contradicted": f"{subject.capitalize()} does harm.",
        "undecided": f"Whether {subject} helps is undecided.",
    }[finding.verdict]


def _effect(measured: Measurement) -> str:
    if verdict_of(measured.alone) == measured.verdict:
        return f"{points(measured.alone)}."
    return (
        f"{points(measured.alone)}. The verdict allows for testing several claims at once, which "
        f"widens that interval to {bounds(measured.adjusted)}."
    )


def _chosen_method(bootstrap: Bootstrap, choice: Choice) -> Answer:
    scores, baseline = bootstrap.score(choice.cell), bootstrap.score(BASELINE_CELL)
    score = bootstrap.interval(scores)
    evidence = f"{method_in_words(choice.cell)} {choice.reason}"
    if choice.cell != BASELINE_CELL:
        evidence += (
            f" Tagging each sentence by itself scores {baseline[0]:.2f}, so the gain is "
            f"{points(bootstrap.interval(scores - baseline))}."
        )
    point = f"The test F1 is {score.effect:.2f}"
    if score.rules_anything_out:
        point += f" (95% interval {max(score.low, 0):.2f} to {min(score.high, 100):.2f})"
    return f"{point}. The method is {full_name(choice.cell)}.", evidence


def _highest_method(bootstrap: Bootstrap, chosen: Cell) -> Iterator[Answer]:
    best = best_method(bootstrap)
    if bootstrap.score(best)[0] > bootstrap.score(chosen)[0]:
        is_sure = surely_beats(bootstrap, best, chosen)
        yield (
            f"The highest test F1 is {bootstrap.score(best)[0]:.2f}, for {full_name(best)}.",
            f"That is the highest of {len(methods_of(bootstrap)) + 1} methods on these scores, "
            "so it is optimistic. Allowing for that, its lead over the method above "
            f"{'is supported' if is_sure else 'may be chance'}.",
        )


def types_never_predicted(counts: pd.DataFrame, cell: Cell) -> Iterator[Answer]:
    own = counts[(counts[list(Cell._fields)] == list(cell)).all(axis="columns")]
    sums = own.groupby("type")[["gold", "predicted"]].sum()
    if names := sums.query("gold > 0 and predicted == 0").index.tolist():
        share = sums.loc[names, "gold"].sum() / sums["gold"].sum()
        yield (
            f"The model never predicts {', '.join(names)}.",
            f"It therefore misses {share:.0%} of the gold mentions. It has probably seen too few "
            "examples of them, or knows them under another name.",
        )


def _highest(bootstrap: Bootstrap, mode: str, noun: str) -> Iterator[Answer]:
    """The highest point of the figure, which has plain decoding."""
    cells = [c for c in bootstrap.cells if c.mode == mode and c.k and c.has_plain_decoding]
    if not (best := best_cell(bootstrap, mode)) or best == best_method(bootstrap):
        return
    scores = bootstrap.score(best)

    def is_beaten(cell: Cell) -> bool:
        """The best is picked on these very scores, so its leads must allow for every pair."""
        lead = bootstrap.interval(scores - bootstrap.score(cell), comb(len(cells), 2))
        return verdict_of(lead) == "supported"

    gain = points(bootstrap.interval(scores - bootstrap.score(BASELINE_CELL)))
    evidence = f"With plain decoding it scores {scores[0]:.2f}, a change of {gain} from no context."
    if others := [cell for cell in cells if cell.heuristic != best.heuristic]:
        is_sure = all(map(is_beaten, others))
        evidence += f" Its lead over the others {'is supported' if is_sure else 'may be chance'}."
    sees = ", which picks its context by the gold tags," * (mode == ORACLE_MODE)
    yield f"The highest {noun}{sees} is {best.heuristic} at k = {best.k}.", evidence
