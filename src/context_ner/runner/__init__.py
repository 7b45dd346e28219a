"""What the workflow adds to Snakemake: a store, receipts, a cost forecast and a display.

The store keeps the results of costly jobs, so that none is computed twice. A receipt records how an
output was made, and decides whether its job must run again.
"""
