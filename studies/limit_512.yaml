# The study of limit_384.yaml, with all 512 positions of the model.
extends: limit_384
study: limit_512
max_wordpieces: 512
