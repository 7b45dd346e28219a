# Corrects the original corpus, scores that against the released one, and trains nothing.
# For books of your own, change `study` and `corpus`.
extends: defaults
study: correction
corpus: dekker-original
correction:
  apply:
    - garbled_text
    - io_to_bio
    - untagged_character
    - inconsistent_name
    - family_name
    - partial_name
    - uncapitalised_person
    - model_person
    - model_place
  review: [inconsistent_type, unlisted_person, untagged_capital, model_group, model_disagreement]
  focus: [PER]  # the review asks about persons first; with [] all types count alike
  model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
heuristics: []
oracles: []
