# twinrack sweep lend-idle-nodes
# A lab owns a third of the cluster and uses a third of that. Everyone else queues.
format: 1
title: Lending idle nodes through preemption
platform:
  name: condo
  nodes:
    common: {count: 8, cores: 64, memory: 256GB}
    owned: {count: 4, cores: 64, memory: 256GB}
  partitions:
    public: {nodes: common, default: yes, max_time: 3d, priority_tier: 1}
    lab: {nodes: owned, max_time: 3d, priority_tier: 2}
workload: {duration: 14d, load: 0.85, growth_of: {partition: {lab: 0.35}}}
replicas: 10
variants:
  lend: {partitions.public.nodes: ALL}
  lend and requeue:
    partitions.public.nodes: ALL
    slurm: {PreemptType: preempt/partition_prio, PreemptMode: REQUEUE}
  lend and cancel:
    partitions.public.nodes: ALL
    slurm: {PreemptType: preempt/partition_prio, PreemptMode: CANCEL}
targets:
  - mean wait of jobs in partition public under 1 h
  - mean wait of jobs in partition lab under 1 h
