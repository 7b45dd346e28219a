"""Writes jobs.csv, which lists the time and peak memory of each job that led to the results."""

from pathlib import Path

import pandas as pd

from context_ner.files.tables import write_table
from context_ner.runner.job import run_job
from context_ner.runner.receipts import receipt_of

RULES_SHOWN = 5


def main(reported: list[str], further: list[str], table: Path) -> None:
    finished = [*reported, *further]
    rows, seen = {}, set(finished)
    # Each output has a receipt, a hidden file that lists the inputs of the job that made the
    # output. Starting from the final results, these lists lead to every earlier job.
    while finished:
        if made := receipt_of(finished.pop()):
            finished += made.inputs.keys() - seen
            seen |= made.inputs.keys()
            job = made.log.relative_to(table.parent / "logs").with_suffix("")
            benchmark = table.parent / f"benchmarks/{job}.tsv"
            seconds = pd.read_csv(benchmark, sep="\t")["s"][0] if benchmark.exists() else 0
            # The peak memory is taken from the receipt. Snakemake's benchmark only samples the
            # memory at intervals, so it misses the peak of a short job.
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
