# Kebnekaise, the cluster of HPC2N at Umeå University, as of April 2026: twelve kinds of node, chosen by feature.
#
# [course]   github.com/hpc2n/intro-course, docs/intro.md and docs/batch.md
# [HPC2N]    github.com/hpc2n/hpc2n-reframe-tests: the site's reference values for STREAM and HPL
#
# Counts, sockets, cores, GPUs, features and memory (MB per core, times the cores) are from [course]. Node names, and that
# SMT is off, are assumed. Power is not published, and a figure that is left out here has its assumed default.
format: 1
name: kebnekaise

login:
  name: b-an01                   # [course]
  cores: 28                      # assumed
  speed: 35GFlops                # assumed

nodes:
  skylake:                       # 2 x Xeon Gold 6132
    count: 52
    sockets: 2
    cores_per_socket: 14
    memory: 189980MB
    features: [skylake, intel_cpu]
    speed: 35GFlops              # assumed
    memory_bandwidth: 112.5GB/s  # published [HPC2N]
  zen3:
    count: 1
    sockets: 2
    cores_per_socket: 64
    memory: 1026560MB
    features: [zen3, amd_cpu]
    speed: 30GFlops              # assumed
    memory_bandwidth: 230GB/s    # published [HPC2N]
  zen4:                          # 2 x EPYC 9754
    count: 8
    sockets: 2
    cores_per_socket: 128
    memory: 644096MB
    features: [zen4, amd_cpu]
    speed: 24.2GFlops            # published: HPL over the cores [HPC2N]
    memory_bandwidth: 500GB/s    # published [HPC2N]
  largemem:
    count: 8
    sockets: 4
    cores_per_socket: 18
    memory: 2999952MB
    features: [largemem, broadwell, intel_cpu]
    speed: 25GFlops              # assumed
    memory_bandwidth: 200GB/s    # assumed
  v100:
    count: 10
    sockets: 2
    cores_per_socket: 14
    memory: 189980MB
    gpus: v100:2
    features: [v100, skylake, intel_cpu]
    speed: 35GFlops              # assumed
    memory_bandwidth: 112.5GB/s  # assumed to be as for skylake
    gpu: {speed: 6.5TFlops, memory_bandwidth: 800GB/s}  # assumed; every GPU's speed is in double precision
  a100:
    count: 2
    sockets: 2
    cores_per_socket: 24
    memory: 508800MB
    gpus: a100:2
    features: [a100, zen3, amd_cpu]
    speed: 35GFlops              # assumed
    memory_bandwidth: 230GB/s    # assumed to be as for zen3
    gpu: {speed: 18.5TFlops, memory_bandwidth: 1794GB/s, pcie: 24GB/s}  # assumed to be as on Phoebe
  mi100:
    count: 1
    sockets: 2
    cores_per_socket: 24
    memory: 508800MB
    gpus: mi100:2
    features: [mi100, zen3, amd_cpu]
    speed: 35GFlops              # assumed
    memory_bandwidth: 230GB/s    # assumed to be as for zen3
    gpu: {speed: 9TFlops, memory_bandwidth: 1000GB/s, pcie: 24GB/s}  # assumed
  a6000:
    count: 1
    sockets: 2
    cores_per_socket: 24
    memory: 318240MB
    gpus: a6000:2
    features: [a6000, zen4, amd_cpu]
    speed: 41.7GFlops            # assumed to be as for l40s
    memory_bandwidth: 437GB/s    # assumed to be as for l40s
    gpu: {speed: 0.6TFlops, memory_bandwidth: 680GB/s, pcie: 24GB/s}  # assumed
  l40s:                          # 2 x EPYC 9254
    count: 10
    sockets: 2
    cores_per_socket: 24
    memory: 318240MB
    gpus: l40s:2
    features: [l40s, zen4, amd_cpu]
    speed: 41.7GFlops            # published: HPL over the cores [HPC2N]
    memory_bandwidth: 437GB/s    # published [HPC2N]
    gpu: &l40s {speed: 1.3TFlops, memory_bandwidth: 750GB/s, pcie: 24GB/s}  # assumed
  l40sx6:
    count: 2
    sockets: 2
    cores_per_socket: 32
    memory: 765952MB
    gpus: l40s:6
    features: [l40s, zen4, amd_cpu]
    speed: 38GFlops              # assumed
    memory_bandwidth: 437GB/s    # assumed to be as for l40s
    gpu: *l40s                   # assumed
  h100:                          # 2 x EPYC 9454
    count: 2
    sockets: 2
    cores_per_socket: 48
    memory: 636480MB
    gpus: h100:4
    features: [h100, zen4, amd_cpu]
    speed: 34.9GFlops            # published: HPL over the cores [HPC2N]
    memory_bandwidth: 522GB/s    # published [HPC2N]
    gpu: {speed: 55TFlops, memory_bandwidth: 3000GB/s, pcie: 50GB/s, nvlink: 370GB/s}  # assumed
  a40:
    count: 2                     # assumed: one page of [course] has 1, the other 2
    sockets: 2
    cores_per_socket: 32
    memory: 765952MB
    gpus: a40:8
    features: [a40, zen4, amd_cpu]
    speed: 38GFlops              # assumed
    memory_bandwidth: 437GB/s    # assumed to be as for l40s
    gpu: {speed: 0.55TFlops, memory_bandwidth: 600GB/s, pcie: 24GB/s}  # assumed

network: {name: InfiniBand, bandwidth: 100Gbps, latency: 1us}  # assumed

storage:
  name: storage
  home_quota: 25GB               # [course]
  capacity: 1000TB               # assumed
  read_bandwidth: 10GB/s         # assumed
  write_bandwidth: 5GB/s         # assumed

# Users submit to `batch`, and the site sends each job on to a partition of CPU, large-memory or GPU nodes; the limit is
# 168 hours [course]. Of the inner names only cpu_zen4 is published. The others, and the order of the routes, are assumed.
# The default memory is the published MB per core; where a partition mixes two kinds of node, the smaller.
partitions:
  batch:
    nodes: ALL
    default: yes
    max_time: 168h
    routes:
      - [cpu_zen4, cpu_zen3, cpu_sky]
      - largemem
      - [gpu_v100, gpu_l40s, gpu_a40, gpu_a6000, gpu_a100, gpu_h100, gpu_mi100]
  cpu_zen4: {nodes: zen4, max_time: 168h, def_mem_per_cpu: 2516MB}
  cpu_zen3: {nodes: zen3, max_time: 168h, def_mem_per_cpu: 8020MB}
  cpu_sky: {nodes: skylake, max_time: 168h, def_mem_per_cpu: 6785MB}
  largemem: {nodes: largemem, max_time: 168h, def_mem_per_cpu: 41666MB}
  gpu_v100: {nodes: v100, max_time: 168h, def_mem_per_cpu: 6785MB}
  gpu_l40s: {nodes: [l40s, l40sx6], max_time: 168h, def_mem_per_cpu: 6630MB}
  gpu_a40: {nodes: a40, max_time: 168h, def_mem_per_cpu: 11968MB}
  gpu_a6000: {nodes: a6000, max_time: 168h, def_mem_per_cpu: 6630MB}
  gpu_a100: {nodes: a100, max_time: 168h, def_mem_per_cpu: 10600MB}
  gpu_h100: {nodes: h100, max_time: 168h, def_mem_per_cpu: 6630MB}
  gpu_mi100: {nodes: mi100, max_time: 168h, def_mem_per_cpu: 10600MB}

# A project that has used much is not stopped, but loses priority [course]. The weights are assumed.
slurm:
  PriorityWeightAge: 1000
  PriorityWeightFairshare: 100000
