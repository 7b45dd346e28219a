"""Tags whole books. The names here are public; see docs/tagging.md."""

from context_ner.errors import UserError
from context_ner.tagging.command import tag

__all__ = ["UserError", "tag"]
