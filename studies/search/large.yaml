# The best method. Give this file after studies/best.yaml.
study: search_large
validation: true
only_folds: [0]
runs: 1
