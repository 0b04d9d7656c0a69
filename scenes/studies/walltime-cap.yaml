# twinrack sweep walltime-cap
# Slurm rejects a job that asks for more than the cap. That shortens the others' waits, and is not counted as a gain.
format: 1
title: A cap on walltime
scene: phoebe-week
replicas: 10
vary:
  partitions.cpu.max_time: [7d, 2d, 1d, 12h]
