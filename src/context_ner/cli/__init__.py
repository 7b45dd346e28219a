"""The `context-ner` command."""

from context_ner.cli.run import main

__all__ = ["main"]
