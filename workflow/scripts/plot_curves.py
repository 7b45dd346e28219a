from pathlib import Path

from context_ner.evaluation.baselines import with_papers_baseline
from context_ner.evaluation.job_tables import collect_counts
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.curves import draw_curves
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job
from context_ner.study.grid import TestedKs


def main(
    counts: list[Path],
    ks: TestedKs,
    number: int,
    caption: Caption,
    png: Path,
    published: Path | None = None,
    papers_counts: Path | None = None,
) -> None:
    counted = with_papers_baseline(collect_counts(counts, ks), papers_counts)
    save(draw_curves(counted, number, caption, published), png)


if __name__ == "__main__":
    run_job(main)
