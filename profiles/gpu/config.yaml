# This machine's GPUs. Each job takes the least busy card, and waits if all are full.
rerun-incomplete: true
scheduler: greedy
cores: all
resources:
  gpu: 16  # model jobs at once, on all cards together
retries: 1
