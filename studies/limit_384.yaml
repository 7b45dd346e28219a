# Tests a ready model with the six sentences before each one, within its 384 trained positions.
# limit_512.yaml is the same study with all 512 positions. config.yaml explains each setting.
study: limit_384
corpus: dekker
test_corpus: null
join_chapters: false
reading: {token_column: null, tag_column: null, tag_names: [], split_sentences: false}
correction: {apply: [], review: [], types: {}, focus: [], model: null}
model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: null
heuristics: [none, before]
oracles: []
parameters: {}
decodings: [plain, valid_path]
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
k: [6]
oracle_k: []
reach: []
candidates: 4
validation: false
seed: 0
prediction: {skim: true, bfloat16: true}
