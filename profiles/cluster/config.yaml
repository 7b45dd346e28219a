# Any scheduler. These commands are Slurm's: put your own in their place.
rerun-incomplete: true
scheduler: greedy
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  --output=.snakemake/cluster-%j.out $([ {resources.gpu} -gt 0 ] && echo --gpus={resources.gpu})
# It is given a job's id. Without it, a job that the scheduler kills is waited for for ever.
# Snakemake fails on a value of over 255 characters; a longer one needs a script in this folder.
cluster-generic-status-cmd: >-
  sh -c 's=$(squeue -h -t all -o %T -j $0 2>&1); case $s in
  COMPLETED) echo success;;
  *FAIL*|CANCELLED|TIMEOUT|DEADLINE|PREEMPTED|OUT_OF_MEMORY|*"Invalid job id"*)
  echo failed; echo "The cluster ended job $0: $s" >&2;;
  *) echo running;; esac'
cluster-generic-cancel-cmd: scancel
jobs: 20
local-cores: 2  # the small rules run where Snakemake does
latency-wait: 60
retries: 2
keep-going: true
