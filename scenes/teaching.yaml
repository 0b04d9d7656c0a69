# Each thread is a CPU of its own, 50 MB of default memory kills a job, and asking for much memory costs CPUs.
# Try:  twinrack run teaching --set "jobs.forgetful.sbatch=--mem=1G -t 30"
title: A teaching cluster, with single threads and little default memory
platform: teaching
start: 2027-01-04T08:00
jobs:
  # 48 jobs of one CPU share a node of 24 cores.
  - {name: class, user: alice, sbatch: -w n1 --array=1-48 -t 30, work: {cpu: 20min, memory: 30MB}}
  # It names no memory, so it gets 50 MB, and is killed.
  - {name: forgetful, at: 1min, user: bob, sbatch: -t 30, work: {cpu: 20min, memory: 800MB}}
  - {name: careful, at: 2min, user: carol, sbatch: --mem-per-cpu=1G -t 30, work: {cpu: 20min, memory: 800MB}}
  # A CPU comes with at most 2,600 MB, so Slurm gives this one thread ten CPUs.
  - {name: hungry, at: 3min, user: dave, sbatch: --mem=26000M -t 30, work: {cpu: 20min, threads: 1, memory: 20GB}}
  # Rejected: a node has 48 CPUs.
  - {name: too-wide, at: 4min, user: erin, sbatch: -c 49 -t 30}
