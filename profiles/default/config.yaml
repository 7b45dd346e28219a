# This profile overrides any other, so it holds no limits.
rerun-incomplete: true
scheduler: greedy
