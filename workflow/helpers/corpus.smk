# Inputs and settings of the rules from the download to the rankings.
from context_ner.correction.rules import RULES
from context_ner.files.storage import checksum
from context_ner.retrieval.heuristics import heuristic_named
from context_ner.retrieval.plugins import plugin_file


def corpus_part(wildcards):
    corpus = REFERENCES[study.corpus] if wildcards.part == "reference" else study.corpus
    return {
        "corpus": corpus,
        "part": "characters" if wildcards.part == "characters" else "texts",
        "test_corpus": study.test_corpus,
        "join_chapters": study.join_chapters,
    }


def downloads_in_use():
    names = ["corpus", "characters"]
    names += ["encoder"] if study.trains else []
    names += ["ner_model"] if study.correction.model else []
    return expand(f"{RESULTS}/downloads/{{name}}", name=names)


def given_split(wildcards):
    return {"corpus": CORPUS} if study.test_corpus else {}


def model_opinions(wildcards):
    return {"opinions": rules.ask_model.output.opinions} if study.correction.model else {}


def questions_if_they_matter(wildcards):
    """With nothing to apply and nothing decided, no training waits for the flags."""
    matter = decisions or RULES.keys() & set(study.correction.apply)
    return {"questions": rules.flag.output.questions} if matter else {}


def documents_to_rank(wildcards):
    if heuristic_named(wildcards.heuristic).needs_pos:
        return rules.tag_parts_of_speech.output.tagged
    return rules.split.output.documents


def own_retrievers():
    """The checksum of each one's file."""
    names = {*study.heuristics, *study.oracles, *study.training.shared_on} - set(HEURISTICS)
    return {name: checksum(plugin_file(name)) for name in sorted(names)}


def retrieval_logic(wildcards):
    name = wildcards.heuristic
    return [logic("retrieve", name), None if name in HEURISTICS else checksum(plugin_file(name))]


def rankings_file(heuristic, run):
    return f"{RESULTS}/rankings/{heuristic}/run{grid.ranking_run(heuristic, int(run))}.json"
