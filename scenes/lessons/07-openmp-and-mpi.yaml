# OpenMP stops at the edge of a node and MPI does not; Amdahl's law; and more nodes can mean a later result.
format: 1
title: Beyond one node
platform:
  name: classroom
  nodes:
    n: {count: 8, cores: 16, memory: 64GB, speed: 30GFlops}
  network: {name: InfiniBand, bandwidth: 100Gbps, latency: 1us}
  partitions:
    main: {nodes: n, max_time: 1d}
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    heat_omp: {work: {cpu: 4h, serial: 0.05, memory: 12GB}, parallel: openmp, prints: "OpenMP heat flow; threads: $THREADS."}
    heat_mpi:
      work: &heat {cpu: 4h, serial: 0.05, memory: 12GB, mpi: {pattern: halo, size: 1MB, count: 20000}}
      parallel: mpi
      prints: "MPI heat flow; ranks: $RANKS."
  files:
    omp.sh: |
      #!/bin/bash
      #SBATCH --cpus-per-task=16
      #SBATCH --time=00:40:00
      export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
      ./heat_omp
    mpi.sh: |
      #!/bin/bash
      #SBATCH --ntasks-per-node=16
      #SBATCH --time=00:40:00
      srun ./heat_mpi

lesson:
  - say: >
      `./heat_omp` works out how heat spreads through a plate. It uses OpenMP: its threads share one memory, and each takes
      a part of the plate. Setting up the plate, a twentieth of the work, is done by one thread alone.
    ask: How many times faster is it on all {cluster.node_cores} cores of a node than on one?
    choices:
      About 9: node.cpu_time / node.elapsed <= 12
      About 15: node.cpu_time / node.elapsed <= 15.5 and node.cpu_time / node.elapsed > 12
      About 16: node.cpu_time / node.elapsed > 15.5
    answer: a
    task: Submit `omp.sh`, `wait`, and compare the CPU time with the wall-clock time in `seff`.
    job: node
    check:
      node.nodes = 1 and node.cpus = 16: Submit `omp.sh` as it is, for one whole node.
      node.state = COMPLETED and node.output has OpenMP:
    solution: [sbatch omp.sh, wait, "seff {node.id}"]
    mistakes: [[sbatch -c 8 omp.sh, wait], [sbatch mpi.sh, wait]]
    explain: >
      {node.cpu_time} of work took {node.elapsed}, so it was {node.cpu_time / node.elapsed} times faster. The serial twentieth,
      {node.cpu_time / 20}, does not shrink with more cores, and is now nearly half of the runtime. This is Amdahl's law: no
      number of cores makes this program more than 20 times faster.

  - say: There are {cluster.nodes} nodes, so take two.
    ask: How long does the OpenMP program take on two nodes?
    choices:
      Half as long: twice.elapsed < 0.6 * node.elapsed
      Somewhat less than on one: twice.elapsed >= 0.6 * node.elapsed and twice.elapsed < 0.95 * node.elapsed
      Just as long: twice.elapsed >= 0.95 * node.elapsed
    answer: c
    task: Submit `omp.sh` with `-N 2`, and `wait`.
    job: twice
    check:
      twice.nodes = 2 and twice.cpus = 32: Ask for two whole nodes, with `sbatch -N 2 omp.sh`.
      twice.state = COMPLETED and twice.output has OpenMP:
    solution: [sbatch -N 2 omp.sh, wait, "seff {twice.id}"]
    mistakes: [[sbatch omp.sh, wait], [sbatch -N 2 mpi.sh, wait]]
    explain: >
      {twice.elapsed} again, and the efficiency fell from {node.efficiency} to {twice.efficiency}. Threads need a common memory,
      and each node has its own. The second node was yours, and did nothing.

  - say: >
      `./heat_mpi` solves the same problem with MPI. It runs as many processes, called ranks, each with its own memory, and
      they send each other the edges of their parts over the network. `srun` starts one rank for each task.
    task: Run `mpi.sh` on two nodes, and `wait`.
    job: pair
    check:
      pair.nodes = 2 and pair.cpus = 32: Ask for two whole nodes, with `-N 2`.
      pair.state = COMPLETED:
      "pair.output has 'ranks: 32'": That was not `./heat_mpi` with 32 ranks. It needs `srun`, as in `mpi.sh`.
    solution: [sbatch -N 2 mpi.sh, wait]
    mistakes: [[sbatch -N 2 omp.sh, wait], [sbatch mpi.sh, wait]]
    explain: "{pair.elapsed}, against {node.elapsed} on one node. MPI crosses the edge of a node, but the program must be written for it."

  - say: Now take the whole cluster, which is four times as many nodes.
    ask: How many times faster is that than two nodes?
    choices:
      About four: pair.elapsed / whole.elapsed > 3
      Between two and three: pair.elapsed / whole.elapsed <= 3 and pair.elapsed / whole.elapsed >= 2
      Less than two: pair.elapsed / whole.elapsed < 2
    answer: c
    task: Run `mpi.sh` on all eight nodes, and `wait`.
    job: whole
    check:
      whole.nodes = 8 and whole.cpus = 128: Ask for eight whole nodes.
      whole.state = COMPLETED and whole.output has MPI:
    solution: [sbatch -N 8 mpi.sh, wait, "seff {whole.id}"]
    mistakes: [[sbatch -N 4 mpi.sh, wait]]
    explain: >
      {whole.elapsed}: only {pair.elapsed / whole.elapsed} times faster, for {whole.cpu_held / pair.cpu_held} times the CPU hours.
      Nearly all that is left is the serial part.

  - meanwhile:
      - {name: others, user: alice, sbatch: -N 6 --exclusive -t 2:00:00, runs: 110min}
      - {name: bobs, user: bob, sbatch: -N 8 --ntasks-per-node=16 -t 40, work: *heat}
    say: >
      So far you have had the cluster to yourself. Now Alice holds {others.nodes} nodes, and Bob has just submitted the same
      MPI run as yours for all eight, because that is fastest. See `squeue`.
    ask: You submit after him, for two nodes. Who has the result first?
    choices:
      You: modest.end < bobs.end
      Bob: bobs.end < modest.end
    answer: a
    task: Run `mpi.sh` on two nodes, and `wait`.
    job: modest
    check:
      modest.nodes = 2 and modest.cpus = 32: Ask for two whole nodes.
      modest.submit < shell.began + 1h: Too much time had passed. `retry` turns the clock back.
      modest.state = COMPLETED and modest.output has MPI:
    solution: [sbatch -N 2 mpi.sh, wait, squeue --start]
    mistakes: [[sbatch -N 8 mpi.sh, wait], [sleep 3h, sbatch -N 2 mpi.sh, wait]]
    explain: >
      You had it after {modest.turnaround}. Bob would save {pair.elapsed - whole.elapsed} of runtime, but first all eight nodes
      must be free at once, and Alice may keep hers until {others.start + others.limit}.

      What counts is the wait plus the run. Measure how your program scales, and stop adding nodes when it stops paying.
