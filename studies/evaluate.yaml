# Would context help a NER model that you have, on your documents? Nothing is trained.
# Set `study`, `corpus` and `model`. config.yaml explains each setting.
study: evaluate
corpus: demo
test_corpus: null
join_chapters: false
reading: {token_column: null, tag_column: null, tag_names: [], split_sentences: false}
correction:
  apply: []
  review: []
  types: {}  # for types that the model and the corpus name differently, as in {PERSON: PER}
  focus: []
  model: null
model: dslim/bert-base-NER  # a Hugging Face name, name@revision or a folder
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: null
# Local context, and two kinds of global context. The study reads the text under four times in all.
heuristics: [none, passage, concordance, names]
oracles: []
parameters: {}
decodings: [plain, valid_path, pooled, joined]
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
# These three take up to k sentences. Most others take exactly k: for them, use k: [2].
k: [32]
oracle_k: []
reach: []
candidates: 4
validation: false
seed: 0
prediction: {skim: false, bfloat16: false}
