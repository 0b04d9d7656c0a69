# A small job may jump the queue, but only if its time limit shows that it will delay no job ahead of it.
# Try:  twinrack run backfill --policy fcfs                          nobody jumps
#       twinrack run backfill --set "jobs.padded.sbatch=-N 1 -t 25"  an honest limit starts at once
title: Backfill on four nodes
platform:
  name: four-nodes
  nodes:
    n: {count: 4, cores: 8, memory: 32GB}
  partitions:
    main: {nodes: n, default: yes, max_time: 1d, over_subscribe: exclusive}
jobs:
  # Holds two nodes for an hour.
  - {name: first, at: 0s, user: alice, sbatch: -N 2 -t 60, runs: 58min}
  # Needs all four, so it waits for `first`, and Slurm plans its start for then.
  - {name: wide, at: 1min, user: bob, sbatch: -N 4 -t 30, runs: 25min}
  # Its limit ends before that planned start, so it is backfilled onto an idle node.
  - {name: quick, at: 2min, user: carol, sbatch: -N 1 -t 25, runs: 20min}
  # The same work with a padded limit. It might delay `wide`, so it waits while a node stands idle.
  - {name: padded, at: 3min, user: dave, sbatch: -N 1 -t 4:00:00, runs: 20min}
