# Does context help a public model on eight loan agreements? They were labelled by Salinas Alvarado,
# Verspoor and Baldwin (2015), and are under CC BY 3.0.
# config.yaml explains each setting.
study: filings
corpus: public:filings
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
