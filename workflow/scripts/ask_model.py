from pathlib import Path

from context_ner.correction.normalisation import read_for_the_model
from context_ner.correction.opinions import OPINIONS
from context_ner.recognizer.second_opinion import ask_model
from context_ner.runner import keys
from context_ner.runner.job import run_job


def main(corpus: Path, model: Path, kept: Path, version: str, opinions: Path) -> None:
    OPINIONS.write(opinions, ask_model(model, read_for_the_model(corpus), kept, version))


if __name__ == "__main__":
    run_job(main, key=keys.of_opinions)
