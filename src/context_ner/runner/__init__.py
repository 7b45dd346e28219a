"""What the workflow adds to Snakemake: a store, receipts, a cost forecast and a display."""
