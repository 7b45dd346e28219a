"""Snakemake finds the display of `--logger context-ner` by this package's name."""

from context_ner.runner.display import LogHandler

__all__ = ["LogHandler"]
