# Phoebe, the cluster of CEICO at the Institute of Physics (FZU), Prague, as of November 2026.
#
# [docs]     https://hpc.ceico.cz, read from github.com/ceico-cz/hpc-docs
# [guide]    github.com/ceico-cz/ceico-compute-skill, ceico-compute/references/cluster.md
# [OSU]      github.com/stackhpc/hpc-tests: osu_latency on CSD3, which has the same family of adapter
# [Dell]     the white paper "HPC NFS Storage Solution High Availability Configurations with Large Capacities"
format: 1
name: phoebe

login:
  name: login                    # assumed
  cores: 8                       # assumed

nodes:
  n:                             # 2 x AMD EPYC 7543 [docs]
    count: 20                    # [docs]
    sockets: 2                   # [docs]
    cores_per_socket: 32         # [docs]
    threads_per_core: 2          # [docs]
    memory: 512GB                # installed [docs]; assumed to be all for jobs, here and below
    speed: 44.8GFlops            # peak of one core: 2.8 GHz [docs] x 16 flops a cycle
  gpu:                           # the same processors, with SMT off [docs]
    count: 2                     # [docs]
    sockets: 8                   # Slurm sees a socket for each NUMA domain [docs, guide]
    cores_per_socket: 8          # [docs]
    memory: 2TB                  # [docs]
    gpus: a100:8                 # [docs]
    speed: 44.8GFlops            # as for n
  s:                             # virtual machines [docs]
    count: 3                     # [docs]
    cores: 8                     # [docs]
    memory: 64GB                 # [docs]
    speed: 44.8GFlops            # assumed to be as for n
    on_fabric: no                # they have no InfiniBand [docs]

network:
  name: InfiniBand               # one Mellanox Quantum switch [docs]
  bandwidth: 100Gbps             # to each node [docs]
  latency: 1us                   # assumed; 0.98 us was measured elsewhere [OSU]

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
