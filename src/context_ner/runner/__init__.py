"""Adds four things to Snakemake: a store, receipts, a cost forecast and a progress display.

The store is a cache of the results of costly jobs, so that no such result is computed twice. A
receipt is a hidden file that records how one output was made. The workflow reads the receipts to
decide which jobs must run again.
"""
