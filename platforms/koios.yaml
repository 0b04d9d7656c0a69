# Koios, the older cluster of CEICO at the Institute of Physics (FZU), Prague, as of November 2026.
#
# [docs]     https://hpc.ceico.cz, read from github.com/ceico-cz/hpc-docs
# [guide]    github.com/ceico-cz/ceico-compute-skill, ceico-compute/references/cluster.md
# [OSU]      github.com/stackhpc/hpc-tests: osu_latency on AlaSKA, which has the same generation of adapter
# [HPC2N]    github.com/hpc2n/hpc2n-reframe-tests: STREAM on two Xeon Gold 6132
#
# Nothing was measured on Koios. Its power is not published, and a figure that is left out here has its assumed default.
format: 1
name: koios

login: {name: login, cores: 8, speed: 30GFlops}  # assumed

nodes:
  n:                             # 2 x Xeon Gold 6130 [docs]
    count: 27                    # [docs]
    sockets: 2                   # [docs]
    cores_per_socket: 16         # [docs]
    threads_per_core: 2          # [docs]
    memory: 384GB                # installed [docs]; assumed to be all for jobs, here and below
    speed: 30GFlops              # assumed
    memory_bandwidth: 112GB/s    # published for a close relative [HPC2N]
    scratch: {read_bandwidth: 2GB/s, write_bandwidth: 1GB/s}  # assumed; NVMe [docs]
  gpu:
    names: gpu[3-4]              # [docs]
    cores: 32                    # as listed, without SMT, although its one Xeon Gold 6130 has 16 [docs]
    memory: 125GB                # [docs]
    gpus: p100:2                 # [docs]
    speed: 30GFlops              # assumed
    gpu:
      speed: 4.5TFlops           # assumed
      memory_bandwidth: 550GB/s  # assumed
      nvlink: 20GB/s             # [docs]
  s:                             # a virtual machine [docs]
    count: 1                     # [docs]
    cores: 8                     # [docs]
    memory: 23GB                 # [docs]
    on_fabric: no                # assumed
down: s1                         # drained [guide]

network:
  name: InfiniBand               # EDR [docs]; one switch is assumed
  bandwidth: 100Gbps             # [docs]
  latency: 1.02us                # published [OSU]

# The site's BeeGFS, which Phoebe shares. Here it is one server, with no load from Phoebe.
storage:
  name: BeeGFS
  capacity: 218TB                # [docs]
  read_bandwidth: 3GB/s          # assumed
  write_bandwidth: 1.5GB/s       # assumed

# All from [guide]. The partition `preempt` is down, and is left out.
partitions:
  cpu: {nodes: n, exclude: "n[20-27]", default: yes, max_time: 9-01:03:00}
  legacy: {nodes: "n[20-27]", max_time: 9-01:03:00}
  gpu: {nodes: gpu, max_time: 9-01:03:00}
  small_int: {nodes: s, max_time: 7-07:08:00, def_mem_per_cpu: 3.5GB}

qos:
  normal: {MaxTRESPerUser: cpu=5000}  # [guide]

slurm:
  DefMemPerCPU: 3GB                      # [guide]
  SelectTypeParameters: CR_Core_Memory   # assumed to be as on Phoebe, as are the weights
  PriorityWeightAge: 1000
  PriorityWeightFairshare: 100000
