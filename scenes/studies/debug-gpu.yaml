# twinrack sweep debug-gpu
# Slurm cannot put one GPU in a partition. A limit on the production partition keeps it free instead.
format: 1
title: A GPU set aside for debugging
start: 2027-01-04T08:00
platform:
  name: gpu-cluster
  nodes:
    g: {count: 4, cores: 64, memory: 1TB, gpus: "a100:4"}
  partitions:
    gpu: {nodes: g, default: yes, max_time: 3d, priority_tier: 1, qos: production}
    debug: {nodes: g, max_time: 30min, priority_tier: 2}
  qos:
    production: {GrpTRES: gres/gpu=16}
workload: {duration: 5d, load: 0.8, mix: {gpu: 1}}
jobs:
  - {at: 2h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 5h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 8h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 26h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 29h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 32h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 50h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 53h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 56h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 74h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 77h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 80h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 98h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 101h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
  - {at: 104h, name: try, user: dev, sbatch: -p debug --gpus=1 -t 15, runs: 8min}
replicas: 20
variants:
  1 GPU aside: {qos.production.GrpTRES: gres/gpu=15}
  2 GPUs aside: {qos.production.GrpTRES: gres/gpu=14}
targets:
  - 95% of jobs in partition debug start within 2 min
