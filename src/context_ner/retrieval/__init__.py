"""Which sentences to add as context."""
