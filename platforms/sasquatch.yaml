# Sasquatch, the cluster of Seattle Children's Research Institute: two login nodes, an interactive node and home quotas.
#
# [guide]    https://seanvig.github.io/hpcuserguide/Policies.html, May 2026
# [sinfo]    an undated listing in the institute's training lesson
#
# Node names, partitions, limits and the quota are published. All that is inside a node is assumed, as are the network and
# the storage's size and speed. A figure that is left out here has its assumed default.
format: 1
name: sasquatch

login:                           # the names and sizes are assumed
  name: login-1
  cores: 16
  speed: 30GFlops
  others:
    login-2: {}
    interactive-1: {cores: 64}   # for trying things out without a job

nodes:
  cpu:
    names: cpu-[1-33]            # [sinfo]
    sockets: 2                   # assumed
    cores_per_socket: 32         # assumed
    memory: 512GB                # assumed
    speed: 30GFlops              # assumed
  gpu:
    names: gpu-[1-7]             # [sinfo]
    sockets: 2                   # assumed
    cores_per_socket: 32         # assumed
    memory: 512GB                # assumed
    gpus: 4                      # assumed
    speed: 30GFlops              # assumed
  posit:
    names: posit-1               # [sinfo]
    sockets: 2                   # assumed
    cores_per_socket: 32         # assumed
    memory: 512GB                # assumed
    speed: 30GFlops              # assumed

network: {name: network, bandwidth: 100Gbps, latency: 1us}  # assumed

storage:
  name: HPS
  home_quota: 100GB              # [guide]; its limit of 216,000 files is not modelled
  capacity: 1000TB               # assumed
  read_bandwidth: 10GB/s         # assumed
  write_bandwidth: 5GB/s         # assumed

# Nodes and time limits are from [sinfo]. Which is the default, and which Posit Workbench (pwb) partition has which of
# their nodes, are assumed.
partitions:
  cpu-core: {nodes: "cpu-[1-30]", max_time: 14d, default: yes}
  cpu-core-sponsored: {nodes: "cpu-[1-30]", max_time: 14d}
  gpu-core: {nodes: "gpu-[1-6]", max_time: 14d}
  gpu-core-sponsored: {nodes: "gpu-[1-6]", max_time: 14d}
  cpu-test: {nodes: cpu-33, max_time: 15min}
  cpu-test-sponsored: {nodes: cpu-33, max_time: 15min}
  gpu-test: {nodes: gpu-7, max_time: 15min}
  gpu-test-sponsored: {nodes: gpu-7, max_time: 15min}
  cpu-pwb: {nodes: "cpu-[31-32]", max_time: 12h, qos: workbench}
  cpu-pwb-sponsored: {nodes: "cpu-[31-32]", max_time: 12h, qos: workbench}
  cpu-pwb_small: {nodes: posit-1, max_time: 12h, qos: workbench}
  cpu-pwb_small-sponsored: {nodes: posit-1, max_time: 12h, qos: workbench}
  gpu-pwb: {nodes: gpu-7, max_time: 12h, qos: workbench}
  gpu-pwb-sponsored: {nodes: gpu-7, max_time: 12h, qos: workbench}

qos:
  # Two sessions for each user, one of them on a GPU [guide]. The name, and one GPU to a session, are assumed.
  workbench: {MaxJobsPerUser: 2, MaxTRESPerUser: gres/gpu=1}

# Fair share with backfill [guide]. The weights are assumed. The general accounts rank below those of groups: a scene's
# `accounts` says so by their shares.
slurm:
  PriorityWeightAge: 1000
  PriorityWeightFairshare: 100000
