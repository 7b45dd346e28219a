# Does context help a public model on 145 Wikipedia articles? WikiGold was labelled by Balasuriya,
# Ringland, Nothman, Murphy and Curran (2009), and is under CC BY 4.0.
# config.yaml explains each setting.
study: wikigold
corpus: public:wikigold
test_corpus: null
join_chapters: false
reading: {token_column: null, tag_column: null, tag_names: [], split_sentences: false}
correction: {apply: [], review: [], types: {}, focus: [], model: null}
model: dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2
max_wordpieces: null
heuristics: [none, passage, concordance]
oracles: []
parameters: {}
decodings: [plain, valid_path, pooled, joined]
controls: {target_loss: [], long_context: [], target_first: [], greedy: [], other_seed: []}
k: [32]
oracle_k: []
reach: []
candidates: 4
validation: false
seed: 0
prediction: {skim: false, bfloat16: false}
