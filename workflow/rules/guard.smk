OUTPUT_FOLDERS = r"models/[^/]+/fold\d+/run\d+|model|downloads/\w+"
ORIGINAL_OF = {copy: f"{ORIGINALS}/{original}" for original, copy in COPIES.items()}


rule refuse_undeclared_file:
    """Snakemake would take a file that no rule declares for up to date, however old it is."""
    input:
        lambda w: refuse(
            f"{RESULTS}/{w.made}{w.inside} is no rule's output, so it may be outdated. "
            f"Ask for {RESULTS}/{ORIGINAL_OF.get(w.made, w.made)} in its place."
        ),
    output:
        f"{RESULTS}/{{made}}{{inside}}",
    wildcard_constraints:
        made=f"(?:{OUTPUT_FOLDERS})(?=/)|{'|'.join(ORIGINAL_OF)}",
        inside="(?:/.+)?",
