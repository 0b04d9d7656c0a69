# -N, -n and -c; cores, threads and Slurm's "CPUs"; and why -n 4 runs four copies only under srun.
format: 1
title: Nodes, tasks and CPUs
platform: phoebe
start: 2027-01-04T09:00
shell:
  user: student
  files:
    plain.sh: "#!/bin/bash\n#SBATCH --job-name=plain\n#SBATCH --time=00:05:00\nhostname\n"
    launch.sh: "#!/bin/bash\n#SBATCH --job-name=launch\n#SBATCH --time=00:05:00\nsrun hostname\n"

lesson:
  - say: >
      A node here has {cluster.node_cores} cores. Each core can keep two threads going at once, which share its circuits, and
      Slurm calls each of these hardware threads a CPU. So `scontrol show node n4` counts {cluster.node_cpus} CPUs.
    ask: You ask for one CPU. How many do you get?
    choices:
      One: small.cpus = 1
      Two: small.cpus = 2
      The whole node: small.cpus = cluster.node_cpus
    answer: b
    task: Type `sbatch -c 1 plain.sh`, and look at the column AllocCPUS of `sacct`.
    job: small
    check:
      small.kind = batch and small.tasks = 1 and small.cpus_per_task = 1: Ask for one CPU and nothing else.
      small.over = yes:
    solution: [sbatch -c 1 plain.sh, sacct]
    mistakes: [[sbatch -c 2 plain.sh, wait]]
    explain: >
      This site, like many, never splits a core between two jobs, so you got {small.cpus} CPUs: one core. Two threads on a core
      do only a little more work than one. At other sites a CPU is a whole core, so look before you count.

  - say: >
      `-n` is the number of tasks. A task is one running copy of a program, a process. `plain.sh` has one command,
      `hostname`, which prints one line.
    ask: How many lines does `sbatch -n 4 plain.sh` print?
    choices:
      One: once.lines = 1
      Four: once.lines = 4
      Eight, one for each hardware thread: once.lines = 8
    answer: a
    task: Submit it so, and read the output file.
    job: once
    check:
      once.name = plain and once.tasks = 4 and once.steps = 0: Submit `plain.sh`, unchanged, with four tasks.
      once.state = COMPLETED:
      shell.printed has once.output: Now read `slurm-{once.id}.out`.
    solution: [sbatch -n 4 plain.sh, "cat slurm-{once.id}.out"]
    mistakes: [[sbatch -c 4 plain.sh, "cat slurm-{once.id}.out"]]
    explain: >
      `-n {once.tasks}` only makes room for {once.tasks} tasks. The script itself always runs once, on the job's first node.

  - say: The command that starts tasks is `srun`. In `launch.sh` it stands before `hostname`.
    task: Make `hostname` run four times in one job, as four tasks.
    job: copies
    check:
      copies.tasks = 4: The task count of job {copies.id} is {copies.tasks}. Ask for four with `-n`.
      copies.state = COMPLETED:
      copies.steps > 0 and copies.lines = 4: Job {copies.id} had room for four tasks, but `srun` did not start them.
    solution: [sbatch -n 4 launch.sh, "cat slurm-{copies.id}.out"]
    mistakes: [sbatch -n 4 plain.sh, sbatch launch.sh]
    explain: >
      {copies.lines} lines, one from each task. They are separate copies, and all do the same work, unless the program was
      written to share it out, as MPI programs are.

  - say: "`-c` is the number of CPUs for each task. It is for a program that starts threads inside one process."
    ask: How many lines does `sbatch -c 4 launch.sh` print?
    choices:
      One: threaded.lines = 1
      Two, one for each core: threaded.lines = 2
      Four: threaded.lines = 4
    answer: a
    task: Submit it so, and read the output file.
    job: threaded
    check:
      threaded.name = launch and threaded.cpus_per_task = 4 and threaded.tasks = 1: Submit `launch.sh` with `-c 4` alone.
      threaded.state = COMPLETED:
    solution: [sbatch -c 4 launch.sh, "cat slurm-{threaded.id}.out"]
    mistakes: [sbatch -n 4 launch.sh]
    explain: There was one task, with {threaded.cpus} CPUs to itself. `-n` counts copies, and `-c` says how wide each one is.

  - say: "`-N` is the number of nodes over which the tasks are spread."
    ask: How many CPUs does a job get with 2 nodes, 4 tasks and 8 CPUs for each task?
    choices:
      16, nodes times CPUs: spread.cpus = 16
      32, tasks times CPUs: spread.cpus = 32
      64, all three multiplied: spread.cpus = 64
    answer: b
    task: Submit `launch.sh` with that shape, and look at `sacct`.
    job: spread
    check:
      spread.nodes = 2: Ask for two nodes with `-N`.
      spread.tasks = 4: Ask for four tasks in all with `-n`.
      spread.cpus_per_task = 8: Ask for eight CPUs for each task with `-c`.
      spread.state = COMPLETED:
    solution: [sbatch -N 2 -n 4 -c 8 launch.sh, sacct, "cat slurm-{spread.id}.out"]
    mistakes: [sbatch -N 2 -n 8 -c 4 launch.sh, sbatch -n 4 -c 8 launch.sh]
    explain: >
      {spread.tasks} tasks of {spread.cpus_per_task} CPUs are {spread.cpus} CPUs, on {spread.nodelist}. `-N` does not multiply; it
      only says where the tasks go. Slurm need not spread them evenly, unless you ask with `--ntasks-per-node`.

  - say: The cluster has {cluster.cpus} CPUs, and all are idle.
    ask: What happens to `sbatch -c 200 launch.sh`?
    choices:
      It runs on two nodes: wide.nodes = 2 and wide.state = COMPLETED
      It is refused: wide.state = REJECTED
      It waits in the queue: wide.state = PENDING
    answer: b
    task: Try it.
    job: wide
    check:
      wide.cpus_per_task = 200: Ask for one task of 200 CPUs, with `-c 200`.
    solution: sbatch -c 200 launch.sh
    mistakes: [sbatch -n 200 launch.sh]
    explain: >
      A task is one process, and a process lives on one node, so it can have at most {cluster.node_cpus} CPUs here. `-n 200`
      would have been fine.

      In short: `-c` for a program with threads, `-n` with `srun` for an MPI program, and neither for an ordinary one.
