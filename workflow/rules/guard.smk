# Refuses requests for files that lie inside an output folder, or that are copies of an output.
from context_ner.correction.user_copies import COPIES

OUTPUT_FOLDERS = r"models/[^/]+/fold\d+/run\d+|models/whole_corpus|model|downloads/\w+"


rule refuse_undeclared_file:
    """Refuse a file that no rule declares, as Snakemake would take it for up to date at any age."""
    input:
        refuse_undeclared_file,
    output:
        f"{RESULTS}/{{made}}{{inside}}",
    wildcard_constraints:
        made=f"(?:{OUTPUT_FOLDERS})(?=/)|{'|'.join(COPIES.values())}",
        inside="(?:/.+)?",
