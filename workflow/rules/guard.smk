from context_ner.correction.user_copies import COPIES

OUTPUT_FOLDERS = r"models/[^/]+/fold\d+/run\d+|models/whole_corpus|model|downloads/\w+"


rule refuse_undeclared_file:
    """Snakemake would take a file that no rule declares for up to date, however old it is."""
    input:
        refuse_undeclared_file,
    output:
        f"{RESULTS}/{{made}}{{inside}}",
    wildcard_constraints:
        made=f"(?:{OUTPUT_FOLDERS})(?=/)|{'|'.join(COPIES.values())}",
        inside="(?:/.+)?",
