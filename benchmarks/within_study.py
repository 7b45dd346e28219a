"""The report's effects and verdicts, from a study's counts alone."""

import argparse
from pathlib import Path

from context_ner.report import claims
from context_ner.report.bootstrap import Bootstrap
from context_ner.report.verdicts import judge
from context_ner.tables import read_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="the study's counts.csv")
    parser.add_argument("--k", type=int, nargs="+", required=True, help="the study's k")
    parser.add_argument("--shared", action="store_true", help="its heuristics share a model")
    arguments = parser.parse_args()
    bootstrap = Bootstrap(read_table(arguments.counts))
    cells, ks = bootstrap.cells, arguments.k
    for family in (
        claims.papers_claims(cells, ks),
        claims.controls(cells, ks, arguments.shared),
        claims.improvements(cells, ks),
    ):
        for finding in judge(family, bootstrap, published={}):
            if finding.measurements:
                print(f"{finding.claim.title}: {finding.verdict}")
            for measured in finding.measurements:
                alone, adjusted = measured.alone, measured.adjusted
                print(
                    f"  {measured.condition.measure}: {alone.effect:+.2f} "
                    f"({alone.low:+.2f} to {alone.high:+.2f}; "
                    f"widened, {adjusted.low:+.2f} to {adjusted.high:+.2f})"
                )


if __name__ == "__main__":
    main()
