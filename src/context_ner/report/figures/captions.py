from dataclasses import dataclass
from pathlib import Path

from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.sources import DEMO
from context_ner.model.sources import name_and_revision
from context_ner.study.config import Study


@dataclass(frozen=True)
class Caption:
    """What a figure says of its study: before its title, and in its last note. And its look."""

    prefix: str = ""
    source: str = ""
    style: str | None = None  # a Matplotlib style file
    titles: bool = True
    unit: str = "book"  # what the intervals are over


def unit_of(study: Study) -> str:
    if study.corpus in PUBLIC_CORPORA:
        return PUBLIC_CORPORA[study.corpus].unit
    return "document" if study.model else "book"


def caption_for(study: Study, model: str | None) -> Caption:
    using = f", with {Path(name_and_revision(model)[0]).name}" if model else ""
    style = study.figures.style and str(Path(study.figures.style).expanduser())
    if study.corpus == DEMO:
        source = f"Demo on a few short stories{using}. It is no evidence about novels."
        return Caption("Demo: ", source, style, study.figures.titles)
    return Caption(
        "", f"Study “{study.study}”{using}.", style, study.figures.titles, unit_of(study)
    )
