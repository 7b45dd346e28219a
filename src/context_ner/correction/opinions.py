"""Defines the file that stores a NER model's tag probabilities for each token.

The code calls these probabilities the model's *opinions*. They are stored so that the model need
not run again when the correction rules change.
"""

from context_ner.files.storage import Format

# For each token index, this holds the probability of each tag except O. A token is left out if the
# model is almost certain that its tag is O.
Opinions = dict[int, dict[str, float]]

OPINIONS = Format("model opinions", 1, dict[str, Opinions])
