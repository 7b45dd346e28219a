"""A faster path through BERT's family than transformers' own."""
