# Tests a ready model with the six sentences before each one, within its 384 trained positions.
extends: evaluate
study: limit_384
corpus: dekker
model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
heuristics: [none, before]
decodings: [plain, valid_path]
k: [6]
prediction: {skim: true, bfloat16: true}
