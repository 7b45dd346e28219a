"""Collects the text that identifies a figure's study, and the user's settings for figures."""

from dataclasses import dataclass, field
from pathlib import Path

from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.sources import DEMO
from context_ner.model.sources import name_and_revision
from context_ner.study.config import Study


@dataclass(frozen=True)
class Caption:
    """The text that identifies a figure's study, and the user's settings for how figures look.

    `prefix` goes before the figure's title. `source` names the study, and is the last of the notes
    below the figure.
    """

    prefix: str = ""
    source: str = ""
    style: str | None = None  # a Matplotlib style file
    titles: bool = True
    unit: str = "book"  # the noun for one test document
    labels: dict[str, str] = field(default_factory=dict)

    def name_of(self, heuristic: str) -> str:
        return self.labels.get(heuristic, heuristic)


def unit_of(study: Study) -> str:
    """Return the noun for one of the study's test documents, such as "book"."""
    if study.corpus in PUBLIC_CORPORA:
        return PUBLIC_CORPORA[study.corpus].unit
    return "book" if study.corpus == DEMO and not study.model else "document"


def caption_for(study: Study, model: str | None) -> Caption:
    using = f", with {Path(name_and_revision(model)[0]).name}" if model else ""
    style = study.figures.style
    if style:
        style = str(Path(style).expanduser())
    prefix, source = "", f"Study “{study.study}”{using}."
    if study.corpus == DEMO:
        prefix = "Demo: "
        source = f"Demo on a few short stories{using}. It is no evidence about novels."
    return Caption(prefix, source, style, study.figures.titles, unit_of(study), study.labels)
