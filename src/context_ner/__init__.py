"""Global and local context in named entity recognition, as one Snakemake workflow."""
