# This file lists every setting with its default. Unchanged, it runs the demo.
# docs/method.md explains the terms, such as heuristic, oracle and decoding.
# Another config file need only hold what differs. With `extends: NAME`, it starts from the study
# studies/NAME.yaml in place of this file, and with `extends: defaults` from the built-in defaults.

# The results go to results/<study>/.
study: demo

# The path of a file, or of a folder of files. docs/formats.md lists the formats.
# Or `demo`, or a corpus to download:
# `dekker` (the paper's), `dekker-original` (the same before its correction), `public:french`,
# `public:moby_dick`, `public:wikigold`, `public:filings` or `public:ncbi_train`.
# `public:ncbi_dev` and `public:ncbi_test` can be the next two settings.
corpus: demo

# A file or folder on which the checkpoint and the method are chosen. Nothing trains on it.
dev_corpus: null

# A file or folder to test on, in place of cross-validation. Models then train on all of `corpus`.
test_corpus: null

# With true, a folder's files are the chapters of one document, in the order of the numbers in their
# names. A corpus of several books has a subfolder for each.
join_chapters: false

# Options for reading unusual files. `context-ner check` tells you when a file needs one.
reading:
  # A column's name in the header, its number from 1, or the name of a JSONL field.
  token_column: null
  tag_column: null

  # Where tags are numbers, their names from 0 on, as in [O, B-PER, I-PER].
  tag_names: []

  # With true, the files' own sentences are split further, by rule.
  split_sentences: false

# A folder or URL that stands in for https://raw.githubusercontent.com.
# If it is null, CONTEXT_NER_MIRROR is used.
mirror: null

correction:
  # The rules that change the corpus by themselves. docs/correction.md describes each.
  # With null, no gold tag changes: only garbled_text applies. The demo alone then also gets
  # io_to_bio and untagged_character.
  apply: null

  # The rules whose flags wait for a decision in review/<study>/. A rule in neither list is off.
  review:
    - inconsistent_name
    - inconsistent_type
    - family_name
    - partial_name
    - unlisted_person
    - uncapitalised_person
    - model_person
    - model_place
    - model_group
    - model_disagreement
    - untagged_capital

  # New names for entity types, in the corpus and in `model`, as in {CHR: PER}. O drops a type.
  # The rules know persons as PER, so a corpus that is corrected also has PERSON renamed.
  types: {}

  # The types whose errors the review asks about first, such as [PER]. With [] all count alike.
  focus: []

  # The NER model that the model_ rules ask, by name or folder. With null they are off.
  # With `auto` it is dslim/bert-base-NER, and only the demo runs it unless you ask for correction.
  model: auto

# A ready NER model to test on all of `corpus`: a Hugging Face name, `name@revision` or a folder.
# Nothing is then trained, and `encoder`, the folds, the runs and `training` are not used.
model: null

# The encoder to fine-tune, named in the same way.
encoder: sentence-transformers/all-MiniLM-L6-v2

# The model with which the heuristic `embeddings` compares sentences.
# It represents a sentence by the mean of its last layer.
sentence_encoder: sentence-transformers/all-MiniLM-L6-v2

# The most wordpieces in one input of `encoder` or `model`, up to 512. With null, the limit is the
# number of positions that the model's weights show to be trained: 384 for English cased BERT.
max_wordpieces: null

# The heuristics to test as they are, and those to test as oracles. The baseline runs with any
# of them. With both lists empty, the study corrects its corpus and trains nothing.
# docs/method.md describes these and four more. Your own is named as `module:function`.
# With `auto`, a study tests [none, passage] and no oracle. The demo alone tests the paper's:
#   heuristics: [none, before, after, surrounding, random, samenoun, bm25, names]
#   oracles: [before, after, surrounding, random, samenoun, bm25, bm25_restricted]
heuristics: auto
oracles: auto

# Keyword arguments for your own retrievers, as in {"mine:unsure": {threshold: 0.8}}.
parameters: {}

# Names for heuristics in figures and LaTeX tables, as in {"mine:unsure": Uncertain words}.
labels: {}

# Ways to turn the model's probabilities into tags. They need no model pass, and `plain` always runs.
# There is also `merged`, which suits `training.packed`.
decodings: [plain, valid_path, pooled, joined]

# Controls are further experiments that test why a score changes. Each is off while its list is empty.
# The first three take names from `heuristics`, and the last two take names from `oracles`.
controls:
  # Trains a second model whose loss leaves out the tags of the context.
  target_loss: []

  # Also trains and tests at k = 4 and 6. The published `before` and `bm25` fall between those.
  long_context: []

  # Tests again with all the context after the sentence, to see whether the sentence's position matters.
  target_first: []

  # Runs an oracle that judges each candidate together with those it has chosen, and may stop early.
  greedy: []

  # Gives a model the context that the oracle picked for the next run's model. It needs `runs: 2` or more.
  other_seed: []

# The numbers of context sentences to test with, 32 at most. `surrounding` uses only the even ones.
# `auto` means [1, 2, 4]. If the study tests only `passage` and `concordance`, it means [32], which
# is enough for a whole passage.
k: auto

# The values of `k` at which the oracles run, which cost the most. [] takes them all, and those
# of `training.k`.
oracle_k: []

# Limits, of 210 words or more, on how far retrieval and pooling may reach. `heuristics` are tested
# at each, and always without a limit. [210, 3000, 30000] is about a passage, a chapter and ten
# chapters.
reach: []

# How many sentences an oracle, `names` or `reranker` chooses from, 32 at most.
candidates: 8

# The number of parts into which the documents are divided for cross-validation.
folds: 2

# The folds to run, such as [0, 1]. By default all of them run, except in the demo, which runs one.
only_folds: null

# Set this to true while you are choosing settings. A fold's test documents are then not used at all.
# The next fold's documents are held out from training, and are scored in their place.
validation: false

# Each run trains again on the same folds, with another seed. `only_runs: [1]` makes the second alone.
runs: 1
only_runs: []
seed: 0

# With false, a model is deleted once its predictions are stored. A new k then trains it again.
keep_models: true

training:
  # Each training sentence draws its k once from this list. Changing it retrains.
  # `auto` is [32] for packed groups, and otherwise [1, 2, 4].
  k: auto

  # One model serves all heuristics, and each training sentence draws its context from one of
  # these. With [], each heuristic has a model of its own, as in the paper.
  # `auto` is all that the study tests, so that they are compared on equal terms.
  shared_on: auto

  # `auto` is 3 epochs, or as many more as a small corpus needs for 400 steps. The demo takes 12.
  epochs: auto

  # The number of inputs in one training step.
  batch_size: 8

  # `auto` falls as the encoder's depth and width grow. It is 2e-4 for MiniLM with 6 layers,
  # 5e-5 for a base-size encoder and 2e-5 for a large one.
  learning_rate: auto

  # `constant`, or `linear`: up over the first tenth of the steps, then down to zero.
  schedule: linear

  # With false, batches run from short inputs to long ones.
  shuffle: true

  # The length by which examples are sorted into batches. `input` counts the wordpieces of the
  # sentence and its context, which wastes the least on padding. `sentence` counts the words of the
  # sentence alone, as the paper's authors did.
  sort_by: input

  # Half of a novel's sentences hold nothing like a name, and the model learns little from them.
  # Each epoch trains on this share of those sentences, so 0.2 makes an epoch much shorter.
  nameless_share: 1.0

  # With true, the model reads a sentence and its context as one running text, and tags all of it.
  # With `passage` or `concordance` at k = 32, it then reads each sentence only once.
  # `auto` means true if the study tests only those two heuristics.
  packed: auto

  # Trains on only about this many words from the start of each document. Tests use whole ones.
  first_words: null

# Two shortcuts at test time. docs/performance.md gives their effect on the scores.
prediction:
  # Tags the sentences with nothing like a name as all O, without the model. They are half of a novel.
  skim: false

  # Multiplies matrices in bfloat16 on a CPU that supports it, which is nearly twice as fast.
  bfloat16: false

figures:
  # A Matplotlib style file, for fonts and size.
  style: null

  # With false, a figure has no title and no notes, which a paper gives in its caption.
  titles: true
