from pathlib import Path

from context_ner.bundle import REFERENCE
from context_ner.report.figures.stored import draw_stored
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job


def main(name: str, figure: str, png: Path) -> None:
    save(draw_stored(figure, REFERENCE / name), png)


if __name__ == "__main__":
    run_job(main)
