# The default scene: a generated week on Phoebe, from a Monday morning. The demand is assumed, not the real site's.
# Try:  twinrack run --set nodes.n.count=24      the same jobs on four more nodes
#       twinrack run --policy fcfs               the same jobs without backfill
#       twinrack run --set workload.load=0.95    a busier week
title: A week on Phoebe
platform: phoebe
start: 2027-01-04T08:00
seed: 1
workload:
  duration: 7d
  load: 0.85    # the work offered to each kind of node, as a share of what it can do
  users: 40
  work: yes     # runtimes follow from the hardware, and from the jobs that share it
  mix: {arrays: 50, openmp: 22, mpi: 13, big_memory: 5, gpu: 10}    # weights by number of jobs
