# A teaching cluster, not a particular site: each thread is allocated by itself, and the default memory is tiny.
#
# By definition it has nodes of 24 cores and 48 CPUs, and 50 MB for each CPU by default and 2,600 MB at most. All else is
# assumed, and a figure that is left out here has its assumed default.
format: 1
name: teaching

login: {name: login, cores: 8, speed: 30GFlops}  # assumed

nodes:
  n:
    count: 8                     # assumed
    sockets: 2                   # assumed
    cores: 24
    threads_per_core: 2
    allocate: threads
    memory: 124800MB             # assumed: 48 times 2,600 MB
    speed: 30GFlops              # assumed
    smt_gain: 1.2                # assumed

network: {name: network, bandwidth: 10Gbps, latency: 20us}  # assumed
storage: {name: NFS, capacity: 20TB, read_bandwidth: 1GB/s, write_bandwidth: 500MB/s}  # assumed

partitions:
  main: {nodes: n, default: yes, max_time: 2d, default_time: 1h}  # assumed

slurm:
  SelectTypeParameters: CR_CPU_Memory
  DefMemPerCPU: 50MB
  MaxMemPerCPU: 2600MB
  PriorityWeightAge: 1000                # assumed
  PriorityWeightFairshare: 10000         # assumed
