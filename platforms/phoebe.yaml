# Phoebe, the cluster of CEICO at the Institute of Physics (FZU), Prague, as of November 2026.
#
# [docs]     https://hpc.ceico.cz, read from github.com/ceico-cz/hpc-docs
# [guide]    github.com/ceico-cz/ceico-compute-skill, ceico-compute/references/cluster.md
# [OSU]      github.com/stackhpc/hpc-tests: osu_latency on CSD3, which has the same family of adapter
# [EPYC]     github.com/Foundations-of-HPC/High-Performance-Computing-2023
# [UCX]      github.com/openucx/ucx/issues/8210
# [Dell]     the white paper "HPC NFS Storage Solution High Availability Configurations with Large Capacities"
# [DGEMM]    github.com/carstenbauer/julia-dgemm-noctua, and HPL in github.com/hpc2n/hpc2n-reframe-tests [HPC2N]
# [triad]    github.com/JuliaPerf/BandwidthBenchmark.jl: Noctua 2, whose Milan nodes have the same memory channels
# [SPEC]     SPECpower_ssj2008, from github.com/green-coding-solutions/cloud-energy
# [GPU]      github.com/pc2/GPUInspector.jl, github.com/RRZE-HPC/gpu-benches and [HPC2N]
#
# No speed or power was measured on Phoebe itself: each is published for similar hardware, fitted to that, or assumed.
format: 1
name: phoebe

login:
  name: login                    # assumed
  cores: 8                       # assumed
  speed: 37.5GFlops              # assumed to be as for n

nodes:
  n:                             # 2 x AMD EPYC 7543 [docs]
    count: 20                    # [docs]
    sockets: 2                   # [docs]
    cores_per_socket: 32         # [docs]
    threads_per_core: 2          # [docs]
    memory: 512GB                # installed [docs]; assumed to be all for jobs, here and below
    speed: 37.5GFlops            # assumed: 84% of a peak of 44.8; its relatives reach 78 to 90% [DGEMM]
    smt_gain: 1.2                # assumed
    memory_bandwidth: 266GB/s    # published [triad]
    core_memory_bandwidth: 26GB/s  # published [triad]
    local_mpi: &milan_mpi        # between two ranks of one node
      latency: 0.35us            # published for an EPYC, between cores that share no cache [EPYC]
      bandwidth: 8GB/s           # published: half of what an EPYC 7742 moves both ways between its sockets [UCX]
      overheads:                 # fitted to a curve from an older node, scaled by the ratio of the latencies
        {8B: 0us, 128B: 0.3us, 1KiB: 0.41us, 4KiB: 0.83us, 16KiB: 2.8us, 64KiB: 4.6us, 256KiB: 1.8us, 1MiB: 0us}
    scratch: {read_bandwidth: 3GB/s, write_bandwidth: 1.5GB/s}  # assumed
    power: {idle: 191W, busy: 464W}  # published for a Milan server with 512 GB [SPEC]
  gpu:                           # the same processors, with SMT off [docs]
    count: 2                     # [docs]
    sockets: 8                   # Slurm sees a socket for each NUMA domain [docs, guide]
    cores_per_socket: 8          # [docs]
    memory: 2TB                  # [docs]
    gpus: a100:8                 # [docs]
    speed: 37.5GFlops            # as for n
    memory_bandwidth: 244GB/s    # that of n, scaled from DDR4-3200 to 2933 [docs]
    core_memory_bandwidth: 26GB/s  # as for n
    local_mpi: *milan_mpi        # as for n
    scratch: {read_bandwidth: 3GB/s, write_bandwidth: 1.5GB/s}  # assumed
    power: {idle: 300W, busy: 600W}  # assumed; without the GPUs
    gpu:                         # published for the A100 SXM4 80 GB [GPU]
      speed: 18.5TFlops          # a matrix product in double precision
      memory_bandwidth: 1794GB/s
      pcie: 24GB/s
      nvlink: 247GB/s
      power: {idle: 68W, busy: 400W}  # busy is the vendor's limit; idle is from three nvidia-smi listings
  s:                             # virtual machines [docs]
    count: 3                     # [docs]
    cores: 8                     # [docs]
    memory: 64GB                 # [docs]
    speed: 37.5GFlops            # assumed to be as for n
    memory_bandwidth: 30GB/s     # assumed: one memory channel's worth
    core_memory_bandwidth: 26GB/s  # assumed to be as for n
    local_mpi: *milan_mpi        # assumed to be as for n
    ethernet: 10Gbps             # assumed
    power: {idle: 24W, busy: 58W}  # assumed: an eighth of n
    on_fabric: no                # they have no InfiniBand [docs]

network:
  name: InfiniBand               # one Mellanox Quantum switch [docs]
  bandwidth: 100Gbps             # to each node [docs]
  latency: 0.97us                # published [OSU]
  overheads:                     # fitted to [OSU]: what a message takes beyond latency and bandwidth
    {16B: 0us, 128B: 0.14us, 256B: 0.36us, 1KiB: 0.55us, 4KiB: 1.73us, 16KiB: 3.6us, 64KiB: 5.1us, 1MiB: 6.9us, 4MiB: 10.3us}

# The real site runs BeeGFS. Ours is NFS: one server on the same fabric.
storage:
  name: NFS
  capacity: 218TB                # that of the site's BeeGFS [docs]
  read_bandwidth: 3GB/s          # assumed
  write_bandwidth: 1.5GB/s       # assumed; about what a disk array of this size gave elsewhere [Dell]

# Nodes, time limits, memory and who preempts whom are from [guide]. The numbers of the tiers are assumed.
partitions:
  cpu:                           # n[4-20]
    nodes: n
    exclude: n[1-3]
    default: yes
    max_time: 18-08:00:00
    priority_tier: 2
    preempt_mode: SUSPEND        # by cpu_int
  cpu_int:
    nodes: n
    max_time: 20-10:12:00
    priority_tier: 3
    preempt_mode: "OFF"
  preempt:
    nodes: n
    max_time: 5-00:00:00
    priority_tier: 1
    preempt_mode: REQUEUE        # when cpu or cpu_int needs the node
  small_int:
    nodes: s
    max_time: 7-07:08:00
    def_mem_per_cpu: 3.5GB       # published as "about" this
    preempt_mode: "OFF"          # assumed
  rocky10:
    nodes: gpu
    max_time: 14-04:00:00
    def_mem_per_cpu: 16GB
    preempt_mode: "OFF"
  gpu:                           # the GPU partition until September 2026 [guide]; assumed to be like rocky10
    nodes: gpu
    max_time: 14-04:00:00
    def_mem_per_cpu: 16GB
    preempt_mode: "OFF"

qos:
  normal:
    Priority: 256                # [docs]
    MaxTRESPerUser: gres/gpu=16  # [docs]
    MaxJobsPerUser: 3000         # [docs]

slurm:
  SchedulerType: sched/backfill          # [docs]; its parameters are not published, so Slurm's defaults are assumed
  SelectType: select/cons_tres           # assumed
  SelectTypeParameters: CR_Core_Memory   # [docs, guide]
  DefMemPerCPU: 2GB                      # that of cpu, cpu_int and preempt [docs, guide]
  PriorityType: priority/multifactor     # implied by the weights
  PriorityWeightAge: 1000                # [docs, guide]
  PriorityWeightFairshare: 100000        # [docs, guide]
  PriorityWeightQOS: 100000              # [docs, guide]
  PriorityMaxAge: 7d                     # [docs, guide]
  PriorityUsageResetPeriod: WEEKLY       # [docs, guide]
  PreemptType: preempt/partition_prio    # assumed
  PreemptMode: SUSPEND,GANG              # [docs, guide]
  EnforcePartLimits: ALL                 # assumed, so that a job that can never fit is rejected
