# The best method, scored on validation books.
extends: best
study: search_large
validation: true
only_folds: [0]
runs: 1
