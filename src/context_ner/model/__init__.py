"""Everything that imports torch or transformers."""
