rerun-incomplete: true
scheduler: greedy
executor: slurm
jobs: 20
local-cores: 2  # the small rules run where Snakemake does
latency-wait: 60
retries: 2
keep-going: true
# sacct needs Slurm's accounting; without it, Snakemake would wait for ever.
slurm-status-command: squeue
# A heuristic and its oracle are one submission.
groups:
  predict: predict_k{ks}
  predict_with_oracle: predict_k{ks}
