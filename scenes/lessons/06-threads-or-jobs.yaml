# One job of many threads against many jobs of one, and the mistake of doing both.
format: 1
title: Many threads, or many jobs?
platform: teaching
set: {qos.normal.MaxTRESPerUser: cpu=8}
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    fit: {work: {cpu: 10min, serial: 0.2, memory: 30MB}, parallel: openmp, prints: "A sample is fitted; threads: $THREADS."}
  files:
    loop.sh: |
      #!/bin/bash
      #SBATCH --time=02:00:00
      export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
      for sample in 1 2 3 4 5 6 7 8; do
        ./fit $sample
      done
    one.sh: |
      #!/bin/bash
      #SBATCH --time=00:30:00
      export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
      ./fit $SLURM_ARRAY_TASK_ID
    both.sh: |
      #!/bin/bash
      #SBATCH --time=00:30:00
      export OMP_NUM_THREADS=8
      ./fit $SLURM_ARRAY_TASK_ID

lesson:
  - say: >
      You have eight samples to fit, and this cluster lets each user have eight CPUs at a time. `./fit` takes one sample, and
      can use several threads. `loop.sh` fits the samples one after another, with a thread for each CPU of the job.
    task: Read `loop.sh`, submit it with 8 CPUs, and `wait`.
    job: looped
    check:
      looped.count = 1 and looped.cpus = 8: Submit one job, with `-c 8`.
      looped.state = COMPLETED and looped.lines = 8 and looped.output has fitted:
    solution: [cat loop.sh, sbatch -c 8 loop.sh, wait]
    mistakes: [[sbatch -c 1 loop.sh, wait], [sbatch -c 8 one.sh, wait]]
    explain: >
      All eight took {looped.turnaround}, at an efficiency of {looped.efficiency}. Part of each fit, such as reading its input,
      runs on one thread while the others wait.

  - say: >
      The samples do not depend on each other, so each could be a job of its own. `--array=1-8` submits a script eight
      times, and `$SLURM_ARRAY_TASK_ID` tells each copy its number. `one.sh` fits just that sample.
    ask: With eight jobs of one CPU each, when is the last sample done?
    choices:
      Sooner: farmed.turnaround < 0.9 * looped.turnaround
      After the same time, as it is the same 8 CPUs: farmed.turnaround >= 0.9 * looped.turnaround and farmed.turnaround <= 1.1 * looped.turnaround
      Later: farmed.turnaround > 1.1 * looped.turnaround
    answer: a
    task: Submit `one.sh` as an array of eight, with `-c 1`. Look at `squeue`, and `wait`.
    jobs: farmed
    check:
      farmed.count = 8: That should be eight jobs. Use `--array=1-8`.
      farmed.cpus = 1: Give each job one CPU.
      farmed.state = COMPLETED and farmed.lines = 8 and farmed.output has fitted:
    solution: [sbatch --array=1-8 -c 1 one.sh, squeue, wait]
    mistakes: [[sbatch -c 1 one.sh, wait], [sbatch --array=1-8 -c 2 one.sh, wait]]
    explain: >
      {farmed.turnaround} in place of {looped.turnaround}, at an efficiency of {farmed.efficiency}. Each fit is slower, but no
      CPU ever waits for another. Small jobs also fit into gaps, and if one fails you repeat only that one.

  - say: If threads help and arrays help, why not both? `both.sh` always starts eight threads.
    ask: Eight jobs of one CPU, with eight threads in each. How does that compare with the last step?
    choices:
      No faster: nested.turnaround >= 0.95 * farmed.turnaround
      Somewhat faster: nested.turnaround >= 0.5 * farmed.turnaround and nested.turnaround < 0.95 * farmed.turnaround
      Much faster, as there are 64 threads: nested.turnaround < 0.5 * farmed.turnaround
    answer: a
    task: Submit `both.sh` as an array of eight, with `-c 1`, and `wait`.
    jobs: nested
    check:
      nested.count = 8 and nested.cpus = 1: That should be eight jobs of one CPU.
      nested.state = COMPLETED:
      "nested.output has 'threads: 8'": Those jobs did not start eight threads each. Use `both.sh`.
    solution: [sbatch --array=1-8 -c 1 both.sh, wait]
    mistakes: [[sbatch --array=1-8 -c 1 one.sh, wait]]
    explain: >
      {nested.turnaround}. There were still only {nested.count} CPUs, and the threads of each job took turns on one. The twin
      lets them do that for free; real threads also get in each other's way, and can be far slower.

      This often happens by accident, because libraries under R and Python start threads of their own.

  - say: Then give the threads their CPUs, and ask for eight jobs of eight.
    ask: When is the last sample done now?
    choices:
      Sooner than in any try so far: greedy.turnaround < farmed.turnaround
      About as late as with the loop, after {looped.turnaround}: greedy.turnaround > 0.9 * looped.turnaround
    answer: b
    task: Submit `both.sh` as an array of eight, with `-c 8`. Look at `squeue`, and `wait`.
    jobs: greedy
    check:
      greedy.count = 8 and greedy.cpus = 8: That should be eight jobs of eight CPUs.
      greedy.state = COMPLETED and greedy.lines = 8 and greedy.output has fitted:
    solution: [sbatch --array=1-8 -c 8 both.sh, squeue, wait]
    mistakes: [[sbatch --array=1-8 both.sh, wait]]
    explain: >
      {greedy.turnaround}. You asked for {greedy.count * greedy.cpus} CPUs and may have eight, so the jobs ran one by one, and
      the last waited {greedy.wait}. They held {greedy.cpu_held} of CPU time, where the plain array held {farmed.cpu_held}.

  - say: A ninth sample has come in, and your supervisor is standing behind you.
    task: Fit one sample in under four minutes.
    job: hurried
    check:
      hurried.kind != login: Not on the login node, please. Use `sbatch`.
      hurried.state = COMPLETED and hurried.output has fitted:
      hurried.turnaround < 4min: That took {hurried.turnaround}. With only one sample, what can the other CPUs do?
    solution: [sbatch -c 8 one.sh, wait]
    mistakes: [[sbatch -c 1 one.sh, wait], [sbatch both.sh, wait]]
    explain: >
      {hurried.turnaround}, where one CPU needs {farmed.elapsed}. Threads make one result come sooner, and jobs get many results
      done with the least waste. Pick one of the two, and when you have many independent pieces, pick jobs.
