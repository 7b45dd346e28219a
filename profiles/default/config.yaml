# This profile overrides any --profile, so it holds no limits.
rerun-incomplete: true
scheduler: greedy
