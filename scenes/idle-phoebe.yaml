# Phoebe with nobody on it: where `twinrack shell` starts. Its modules, programs and files are made up, and also serve
# every scene that defines none.
# Try:  twinrack shell      then: ls, cat hello.sh, sbatch hello.sh, squeue, wait, cat slurm-1.out
title: An idle Phoebe
platform: phoebe
start: 2027-01-04T08:00
shell:
  modules:
    GCC/11.2.0: {about: "C, C++ and Fortran compilers"}
    OpenMPI/4.1.1: {about: An MPI library, loads: GCC/11.2.0}
    foss/2021b: {about: GCC and Open MPI together, loads: OpenMPI/4.1.1}
    CUDA/11.4.1: {about: "NVIDIA's libraries for GPUs"}
  programs:
    my_program:
      work: {cpu: 5min, memory: 40MB}
      prints: my_program finished on $HOSTNAME in $ELAPSED s
    openmp_program:
      parallel: openmp
      work: {cpu: 1h, serial: 0.03, memory: 40MB}
      prints: $THREADS threads on $HOSTNAME finished in $ELAPSED s
    mpi_program:
      parallel: mpi
      needs: OpenMPI
      work: {cpu: 4h, serial: 0.002, mpi: {pattern: halo, size: 1MB, count: 20000}}
      prints: $RANKS ranks finished in $ELAPSED s
    gpu_program:
      needs: CUDA
      work: {cpu: 20s, gpu: 5min}
      prints: gpu_program finished on $HOSTNAME in $ELAPSED s
  files:
    hello.sh: |
      #!/bin/bash
      #SBATCH --job-name=hello
      #SBATCH --ntasks=1
      #SBATCH --time=00:10:00

      echo "Job $SLURM_JOB_ID runs on $(hostname)"
      ./my_program
    openmp.sh: |
      #!/bin/bash
      #SBATCH --cpus-per-task=8
      #SBATCH --time=00:30:00

      export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
      ./openmp_program
    mpi.sh: |
      #!/bin/bash
      #SBATCH --nodes=2
      #SBATCH --ntasks-per-node=16
      #SBATCH --time=00:30:00

      module load foss/2021b
      srun ./mpi_program
