# The cluster of the Leibniz Institute BIPS, Bremen, as of 2026: whole cores of SMT nodes, and a QOS for each time limit.
#
# [slides]   the administrator's introduction, https://slides.lukasburk.de
# [docs]     what is quoted of https://cluster.bips.coffee, which could not be opened
#
# Memory, speeds, the network and the storage are not published. A figure that is left out here has its assumed default.
format: 1
name: bips

login: {name: login, cores: 16, speed: 30GFlops}  # assumed

nodes:
  node:
    names: node[01-12]           # [slides]
    sockets: 1                   # [slides]
    cores_per_socket: 96         # [slides]
    threads_per_core: 2          # [slides]
    memory: 768GB                # assumed
    speed: 30GFlops              # assumed
    memory_bandwidth: 300GB/s    # assumed
  gpu:
    names: gpu01                 # one node [slides]; its name is assumed
    sockets: 2                   # assumed
    cores: 128                   # without SMT [docs]
    memory: 1TB                  # assumed
    gpus: 2                      # [slides]
    speed: 30GFlops              # assumed
    memory_bandwidth: 400GB/s    # assumed

network: {name: network, bandwidth: 25Gbps, latency: 10us}  # assumed
storage: {name: home, capacity: 100TB, read_bandwidth: 2GB/s, write_bandwidth: 1GB/s}  # assumed; without the archive

partitions:                      # [slides]; that only the QOS limits the time is assumed
  compute: {nodes: node, default: yes}
  gpu: {nodes: gpu}

# The limits are from [slides]. The priorities are assumed, as is that a job past its QOS's limit is refused at once.
qos:
  short: {MaxWall: "1:00:00", Priority: 100, Flags: DenyOnLimit}
  medium: {MaxWall: "1-00:00:00", Priority: 50, Flags: DenyOnLimit}
  long: {MaxWall: "7-00:00:00", Priority: 10, Flags: DenyOnLimit}
  interactive: {MaxWall: "3-00:00:00", MaxJobsPerUser: 2, Priority: 100, Flags: DenyOnLimit}
default_qos: medium              # [slides]
salloc_qos: interactive          # [slides]

slurm:
  SelectTypeParameters: CR_Core_Memory   # whole cores [slides]
  DefMemPerCPU: 4GB                      # assumed
  PriorityWeightAge: 1000                # assumed
  PriorityWeightFairshare: 10000         # assumed
  PriorityWeightQOS: 10000               # assumed
