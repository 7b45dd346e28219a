"""Writes jobs.csv, with the time and peak memory of every job behind the study's results."""

from pathlib import Path

import pandas as pd

from context_ner.files.tables import write_table
from context_ner.runner.job import run_job
from context_ner.runner.receipts import receipt_of

RULES_SHOWN = 5


def main(reported: list[str], further: list[str], table: Path) -> None:
    finished = [*reported, *further]
    rows, seen = {}, set(finished)
    # Follow the receipts back from the final results, through the inputs of each job.
    while finished:
        if made := receipt_of(finished.pop()):
            finished += made.inputs.keys() - seen
            seen |= made.inputs.keys()
            job = made.log.relative_to(table.parent / "logs").with_suffix("")
            benchmark = table.parent / f"benchmarks/{job}.tsv"
            seconds = pd.read_csv(benchmark, sep="\t")["s"][0] if benchmark.exists() else 0
            # The memory is the receipt's, because Snakemake's sampling misses a short job's peak.
            rows[job] = str(job), made.rule, made.reused, seconds, made.peak_mb
    jobs = pd.DataFrame(
        sorted(rows.values()), columns=["job", "rule", "reused", "seconds", "peak_mb"]
    )
    write_table(table, jobs)
    sums = jobs.groupby("rule").agg(
        {"job": "size", "reused": "sum", "seconds": "sum", "peak_mb": "max"}
    )
    longest = sums.nlargest(RULES_SHOWN, "seconds").rename(columns={"job": "jobs"}).reset_index()
    print(f"The rules that took longest. {table} has all {len(jobs)} jobs.")
    print(longest.to_string(index=False, float_format="{:.0f}".format))


if __name__ == "__main__":
    run_job(main)
