# Corrects the original corpus, scores that against the released one, and trains nothing.
# For books of your own, change `study` and `corpus`.
study: correction
corpus: dekker-original
test_corpus: null
join_chapters: false
reading: {token_column: null, tag_column: null, tag_names: [], split_sentences: false}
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
  types: {}
  focus: [PER]  # the review asks about persons first; with [] all types count alike
  model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
model: null
heuristics: []
oracles: []
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
