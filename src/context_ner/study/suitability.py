"""Checks whether a study's correction rules, heuristics and model suit its corpus.

Correction rules find and fix errors in the corpus's gold tags.

Several functions here take the argument `foreign`. It is true if some or all of the corpus is not
in English.
"""

from collections.abc import Iterator, Sequence

from context_ner.corpus.checks import types_in
from context_ner.corpus.documents import Document, tokens_of
from context_ner.corpus.english import is_english
from context_ner.corpus.tags import find_entities
from context_ner.correction.book import PERSON
from context_ner.correction.rules import RULES
from context_ner.errors import UserError
from context_ner.model.sources import is_for_english
from context_ner.retrieval.heuristics import BASELINE, NOUN_PREFIXES
from context_ner.study.config import Study

ENGLISH_RULES = {"family_name", "partial_name", "uncapitalised_person", "untagged_capital"}
MODEL_RULES = {name for name in RULES if name.startswith("model_")}
RULES_THAT_ADD_PERSONS = {"untagged_character", "family_name", "model_person", "untagged_capital"}
# The rule `uncapitalised_person` treats a person mention in lower case as an annotation error. A
# corpus with many such mentions has them on purpose, so the rule does not suit it. "Many" means a
# share above MOST_LOWER_CASE of the person mentions, and at least LEAST_LOWER_CASE mentions.
MOST_LOWER_CASE = 0.25
LEAST_LOWER_CASE = 10


def why_nouns_are_unknown(documents: Sequence[Document], foreign: bool) -> str | None:
    """Return an error message if the corpus's nouns cannot be identified, or else None.

    The heuristic `samenoun` needs the nouns, because it retrieves sentences that share a noun.
    """
    tagged = {pos for document in documents for s in document.sentences for pos in s.pos}
    untagged = [book for book in documents if not book.sentences[0].pos]
    lacks_a_tagger = not is_english(tokens_of(*untagged)) if tagged else foreign
    if lacks_a_tagger:
        cause = "the corpus is not all English, which is all that NLTK's tagger knows"
    elif tagged and not any(pos.startswith(NOUN_PREFIXES) for pos in tagged):
        cause = f"none of the corpus's parts of speech, such as {max(tagged)}, marks a noun"
    else:
        return None
    return (
        f"samenoun needs to know the nouns, but {cause}. Take samenoun out of `heuristics`, "
        "`oracles` and `training.shared_on`, or give the corpus a column of parts of speech in "
        "which nouns are NOUN, PROPN or NN, as CoNLL-U has."
    )


def check_rules_fit(study: Study, documents: Sequence[Document], foreign: bool) -> None:
    """Refuse a correction rule that would spoil this corpus's tags if applied with no review."""
    if not study.correction.has_rules:
        return
    for rules, cause in _unfit_rules(study, documents, foreign):
        if unfit := sorted(rules.intersection(study.correction.apply)):
            raise UserError(
                f"correction.apply: {', '.join(unfit)} cannot change this corpus unreviewed, "
                f"because {cause}. Move such rules from `apply` to `review`, where they only "
                "propose changes for you to decide on."
            )


def _unfit_rules(
    study: Study, documents: Sequence[Document], foreign: bool
) -> Iterator[tuple[set[str], str]]:
    """Yield each set of correction rules that does not suit the corpus, with the reason."""
    model, renamed = study.correction.ner_model, study.correction.form.types
    if foreign:
        of_model = MODEL_RULES if model and is_for_english(model) else set()
        yield ENGLISH_RULES | of_model, "they are for English, and the corpus is not all English"
    persons = [
        " ".join(sentence.tokens[entity.start : entity.end])
        for document in documents
        for sentence in document.sentences
        for entity in find_entities(sentence.tags)
        if renamed.get(entity.type, entity.type) == PERSON
    ]
    lower = sum(1 for name in persons if name.islower())
    if lower >= LEAST_LOWER_CASE and lower > MOST_LOWER_CASE * len(persons):
        yield {"uncapitalised_person"}, f"{lower} of its {len(persons)} persons are in lower case"
    types = sorted({kind for document in documents for kind in types_in(document, renamed)})
    if types and not persons and renamed.get(PERSON) != PERSON:
        yield (
            RULES_THAT_ADD_PERSONS,
            f"they tag persons as {PERSON}, and the corpus has only {', '.join(types)}. Either "
            f"name its type for persons in correction.types, as in {{{types[0]}: PER}}, or write "
            "{PER: PER} there if it has none",
        )


def study_notices(study: Study, foreign: bool) -> Iterator[str]:
    """Yield a notice if the study compares heuristics unfairly, or uses an unsuitable model."""
    shared_on = set(study.training.shared_on)
    retrieving = [name for name in study.heuristics if name != BASELINE]
    trained_on = [name for name in retrieving if name in shared_on]
    if study.trains and trained_on and (others := [n for n in retrieving if n not in shared_on]):
        yield (
            f"The model trains on the context of {', '.join(trained_on)}, but not on that of "
            f"{', '.join(others)}, so they are not compared on equal terms. For equal terms, set "
            "`shared_on: auto` under `training`."
        )
    if study.is_scored and is_for_english(study.network) and foreign:
        yield (
            f"The corpus is not all English, but {study.network.partition('@')[0]} was pretrained "
            "on English alone. A multilingual one, such as those built on xlm-roberta-base, would "
            "likely score higher."
        )
