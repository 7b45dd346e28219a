"""From sentences to tags, with no torch."""
