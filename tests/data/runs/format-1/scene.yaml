format: 1
title: "A little of everything"
policy: slurm
seed: 1
platform:
  nodes:
    n:
      count: 2
      cores: 4
      memory: 8GB
      gpus: 1
      speed: 20GFlops
      power:
        idle: 50W
        busy: 150W
  partitions:
    low:
      nodes: n
      default: yes
    high:
      nodes: n
      priority_tier: 2
      preempt_mode: OFF
  slurm:
    PriorityWeightAge: 1000
    PreemptType: preempt/partition_prio
    PreemptMode: "SUSPEND,GANG"
baseline:
  nodes:
    n:
      count: 2
      cores: 4
      memory: 8GB
      gpus: 1
      speed: 10GFlops
      power:
        idle: 50W
        busy: 150W
  partitions:
    low:
      nodes: n
      default: yes
    high:
      nodes: n
      priority_tier: 2
      preempt_mode: OFF
  slurm:
    PriorityWeightAge: 1000
    PreemptType: preempt/partition_prio
    PreemptMode: "SUSPEND,GANG"
workload:
  log: inputs/jobs.sacct
classes:
  dft:
    name: vasp
    compute: 0.5
jobs:
  - name: victim
    at: 2min
    user: alice
    sbatch: "-N 2 -n 8 --mem=2G -t 30"
    work:
      cpu: 80min
      read: 10GB
      memory: 1GB
  - name: urgent
    at: 5min
    user: bob
    sbatch: "-p high --gpus=1 --mem=1G -t 5"
    work:
      gpu: 1min
  - name: tasks
    at: 6min
    user: bob
    sbatch: "--array=1-2 -t 20 -d afterok:{victim}"
    runs: 10min
  - name: real
    at: 1h
    sbatch: "-t 1"
    kernel:
      name: triad
      size: 1000000
      iterations: 10
      real: yes
  - name: huge
    at: 1h
    sbatch: "--mem=1T"
    runs: 1s
events:
  - at: 20min
    do: "scontrol update NodeName=n1 State=DOWN Reason=disk"
  - at: 25min
    do: "scontrol update NodeName=n1 State=RESUME"
  - at: 0s
    do: "scontrol create reservation ReservationName=r StartTime=02:00 Duration=10 Nodes=n2 Users=root"
measurements:
  - job: 5
    kernel: "triad size=1000000 iterations=10 ranks=1 threads=1"
    time: 0.012460s
