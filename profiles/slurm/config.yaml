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
# Jobs are not grouped, because Snakemake would not say why a group was refused.
