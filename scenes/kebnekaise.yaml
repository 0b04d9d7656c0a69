# Every job is submitted to `batch`, and its features, memory and GPUs decide on which kind of node it runs.
# Try:  twinrack shell kebnekaise      and there:  sbatch job.sh
title: Kebnekaise, with nodes chosen by feature
platform: kebnekaise
start: 2027-01-04T08:00
# Only the names of the foss modules are the site's. The programs are made up.
shell:
  user: student
  modules:
    GCC/11.2.0: {about: "C, C++ and Fortran compilers"}
    GCC/12.2.0: {about: "C, C++ and Fortran compilers"}
    OpenMPI/4.1.1: {about: An MPI library, loads: GCC/11.2.0}
    OpenMPI/4.1.4: {about: An MPI library, loads: GCC/12.2.0}
    foss/2021b: {about: GCC and Open MPI together, loads: OpenMPI/4.1.1}
    foss/2022b: {about: GCC and Open MPI together, loads: OpenMPI/4.1.4}
  programs:
    my_program: &serial
      needs: GCC
      work: {cpu: 5min, memory: 400MB}
      prints: my_program finished on $HOSTNAME in $ELAPSED s
    my_serial_program: *serial
    my_mpi_program:
      needs: OpenMPI
      parallel: mpi
      work: {cpu: 1h, serial: 0.002, mpi: {pattern: halo, size: 1MB, count: 20000}}
      prints: $RANKS ranks finished in $ELAPSED s
  files:
    job.sh: |
      #!/bin/bash
      #SBATCH -A proj
      #SBATCH -J example
      #SBATCH -n 1
      #SBATCH --time=00:30:00

      ml foss/2021b
      ./my_program
jobs:
  - {name: anywhere, user: alice, sbatch: -A physics -n 16 -t 2:00:00, runs: 90min}
  - {name: intel, user: bob, sbatch: -A chemistry -C skylake -n 280 -t 4:00:00, runs: 3h}
  - {name: amd, user: carol, sbatch: -A climate -C 'zen3|zen4' -n 1024 -t 4:00:00, runs: 200min}
  # There is one Zen 3 node without GPUs, so the second of these waits while dozens of other nodes are idle.
  - {name: picky, at: 1min, user: dave, sbatch: -A biology -C zen3 -c 128 --array=1-2 -t 2:00:00, runs: 80min}
  # Only the large-memory nodes can hold it.
  - {name: assembly, at: 2min, user: erin, sbatch: -A biology -c 72 --mem=2000G -t 5:00:00, runs: 4h}
  # A GPU by its type, by a feature, or any at all.
  - {name: hopper, at: 3min, user: frank, sbatch: -A physics --gpus=h100:4 -c 32 -t 3:00:00, runs: 2h}
  - {name: ada, at: 4min, user: grace, sbatch: -A chemistry --gpus=2 -C l40s -c 8 -t 3:00:00, runs: 150min}
  - {name: any-gpu, at: 5min, user: heidi, sbatch: -A climate --gpus=1 -c 4 -t 3:00:00, runs: 100min}
  # Rejected: no node has both features, and the limit is 168 hours.
  - {name: hybrid, at: 6min, user: ivan, sbatch: -A physics -C 'skylake&h100' -t 10}
  - {name: endless, at: 7min, user: ivan, sbatch: -A physics -t 8-00:00:00}
