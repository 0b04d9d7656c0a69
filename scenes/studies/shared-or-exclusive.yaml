# twinrack sweep shared-or-exclusive
# A node of its own spares a job its neighbours on the memory bus, and leaves the cores that it does not use idle.
format: 1
title: Shared against exclusive nodes
scene: phoebe-week
set: {workload.load: 0.6, workload.mix: {openmp: 22, mpi: 13, big_memory: 5}}
replicas: 10
variants:
  a user to a node: {partitions.cpu.exclusive_user: yes}
  a job to a node: {partitions.cpu.over_subscribe: exclusive}
