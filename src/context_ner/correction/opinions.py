"""Stores a NER model's probabilities for each token, which are called its opinions.

They are stored so that the rules can change without the model running again.
"""

from context_ner.files.storage import Format

# The probability of each label but O, by token index. Tokens that are surely O are left out.
Opinions = dict[int, dict[str, float]]

OPINIONS = Format("model opinions", 1, dict[str, Opinions])
