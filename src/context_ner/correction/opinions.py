"""What a NER model thinks of each word, stored so that the rules can change without it."""

from context_ner.files.storage import Format

# The probability of each label but O, by token index. Tokens that are surely O are left out.
Opinions = dict[int, dict[str, float]]

OPINIONS = Format("model opinions", 1, dict[str, Opinions])
