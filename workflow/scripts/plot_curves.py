from pathlib import Path

from context_ner.evaluation.baselines import with_papers_baseline
from context_ner.evaluation.job_tables import collect_counts
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.curves import draw_curves
from context_ner.report.figures.style import save
from context_ner.study.grid import TestedKs


def main(
    counts: list[Path],
    ks: TestedKs,
    published: Path | None,
    papers_counts: Path | None,
    number: int,
    caption: Caption,
    png: Path,
    pdf: Path,
) -> None:
    counted = with_papers_baseline(collect_counts(counts, ks), papers_counts)
    save(draw_curves(counted, number, caption, published), png, pdf)
