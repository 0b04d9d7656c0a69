# Memory and time: too little kills the job, too much makes it wait; and backfill rewards an honest limit.
format: 1
title: Memory, time and backfill
platform:
  name: classroom
  nodes:
    n: {count: 2, cores: 16, memory: 64GB, speed: 30GFlops}
  partitions:
    main: {nodes: n, max_time: 1d, def_mem_per_cpu: 1GB}
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    assemble: {work: {cpu: 20min, memory: 6GB}, prints: The genome is assembled.}
  files:
    assemble.sh: |
      #!/bin/bash
      #SBATCH --job-name=assemble
      #SBATCH --time=01:00:00
      ./assemble

lesson:
  - say: >
      Every job has a memory limit and a time limit, whether you name them or not. `./assemble` needs a few GB of memory,
      and its script says nothing of that. A node has {cluster.node_memory}, and both nodes are empty.
    ask: What becomes of the job?
    choices:
      It completes, because the node has plenty: starved.state = COMPLETED
      It is refused at once: starved.state = REJECTED
      It is killed: starved.state = OUT_OF_MEMORY
    answer: c
    task: Submit `assemble.sh` as it is, `wait`, and look at `sacct`.
    job: starved
    check:
      starved.name = assemble and starved.memory = 1GB: Submit the script with no options.
      starved.over = yes and starved.state != CANCELLED:
    solution: [sbatch assemble.sh, wait, sacct]
    mistakes: [[sbatch --mem=8G assemble.sh, wait], sbatch assemble.sh]
    explain: >
      It got the default, {starved.memory}, and ended as {starved.state} after {starved.elapsed}, when it reached for more. The
      rest of the node's memory is kept for other jobs.

  - say: "`--mem=4G` asks for 4 GB. The way to find the right figure is to ask generously once, and then read `seff`."
    task: Make the job complete with no more than twice the memory that it uses.
    job: fed
    check:
      fed.name = assemble: Submit `assemble.sh`.
      fed.over = yes:
      fed.state = COMPLETED: Job {fed.id} ended as {fed.state}, with {fed.memory}.
      fed.memory <= 2 * fed.peak_memory: It completed, but {fed.memory} is far more than it used. See `seff {fed.id}`.
    solution: [sbatch --mem=32G assemble.sh, wait, "seff {fed.id}", sbatch --mem=8G assemble.sh, wait]
    mistakes: [[sbatch --mem=4G assemble.sh, wait], [sbatch --mem=32G assemble.sh, wait]]
    explain: It used {fed.peak_memory} of {fed.memory}, and ran for {fed.elapsed}. Leave a margin of a quarter or so, as inputs vary.

  - say: "`-t` is the time limit. A plain number is minutes, so `-t 15` is the same as `--time=00:15:00`."
    ask: What happens with enough memory and a limit of 15 minutes?
    choices:
      It is killed at the limit: rushed.state = TIMEOUT
      It may finish, as nobody is waiting: rushed.state = COMPLETED
    answer: a
    task: Try it, with `--mem=8G -t 15`.
    job: rushed
    check:
      rushed.name = assemble and rushed.limit = 15min: Submit `assemble.sh` with `-t 15`.
      rushed.memory >= fed.peak_memory: It needs its memory too. Add `--mem=8G`.
      rushed.over = yes and rushed.state != CANCELLED:
    solution: [sbatch --mem=8G -t 15 assemble.sh, wait, "cat slurm-{rushed.id}.out"]
    mistakes: [[sbatch -t 15 assemble.sh, wait], [sbatch --mem=8G assemble.sh, wait]]
    explain: >
      {rushed.state} after {rushed.elapsed}, with {fed.elapsed - rushed.elapsed} to go, and all that it had not saved is lost.

  - meanwhile:
      - {name: alices, user: alice, sbatch: --array=1-2 -c 4 --mem=40G -t 2:00:00, runs: 100min}
    say: >
      So why not always ask for a lot? Alice now has a job on each node, with {alices.cpus} of the {cluster.node_cpus} CPUs and
      {alices.memory} of the memory.
    ask: You ask for one CPU and, to be safe, 60 GB. When does your job start?
    choices:
      At once, as most CPUs are free: bloated.wait < 1min
      Only when one of Alice's jobs ends: bloated.start >= alices.end
    answer: b
    task: Submit it with `--mem=60G`, look at `squeue`, and `wait`.
    job: bloated
    check:
      bloated.name = assemble and bloated.memory = 60GB: Submit `assemble.sh` with `--mem=60G`.
      bloated.submit < shell.began + 1h: Too much time had passed. `retry` turns the clock back.
      bloated.state = COMPLETED:
    solution: [sbatch --mem=60G assemble.sh, squeue, wait]
    mistakes: [[sbatch --mem=8G assemble.sh, wait]]
    explain: >
      It waited {bloated.wait} for {bloated.memory}, and used {bloated.peak_memory}. Slurm goes by what you ask for. Each node had
      {cluster.node_memory - alices.memory} free all along.

  - meanwhile:
      - {name: bobs, user: bob, sbatch: -N 1 --exclusive -t 2:00:00, runs: 2h}
      - {name: carols, user: carol, sbatch: -N 2 --exclusive -t 1:00:00, runs: 1h}
    say: >
      Now Bob has one node for {bobs.limit}. Carol is first in the queue, and needs both nodes, so the other one stands empty
      until he is done. `squeue --start` shows Slurm's plan.
    ask: Your job takes {fed.elapsed}, but to be safe you ask for 8 hours. When does it start?
    choices:
      At once, on the empty node: padded.start < carols.start
      After Carol's: padded.start > carols.start
    answer: b
    task: Submit it with `--mem=8G -t 8:00:00`, and `wait`.
    job: padded
    check:
      padded.name = assemble and padded.limit = 8h: Submit `assemble.sh` with `-t 8:00:00`.
      padded.submit < shell.began + 1h: Too much time had passed. `retry` turns the clock back.
      padded.state = COMPLETED:
    solution: [sbatch --mem=8G -t 8:00:00 assemble.sh, sleep 60, squeue --start, wait]
    mistakes: [[sbatch --mem=8G assemble.sh, wait]]
    explain: >
      It waited {padded.wait} to run for {padded.elapsed}. Slurm cannot know how long a program takes. It knows only the limit,
      and a job of {padded.limit} on that node might have made Carol late.

  - meanwhile:
      - {name: bobs_next, user: bob, sbatch: -N 1 --exclusive -t 45, runs: 45min}
      - {name: carols_next, user: carol, sbatch: -N 2 --exclusive -t 1:00:00, runs: 1h}
    say: The same again, but this time Bob's limit is {bobs_next.limit}, and Carol is waiting for him.
    task: Get your job done before Carol's starts.
    job: nimble
    check:
      nimble.name = assemble: Submit `assemble.sh`.
      nimble.over = yes:
      nimble.state = COMPLETED: Job {nimble.id} ended as {nimble.state}. If the gap has closed, `retry` turns the clock back.
      nimble.end <= carols_next.start: It ran only after Carol's. `retry` turns the clock back.
    hint: It needs its memory, and a time limit that is longer than its runtime but ends before Bob's does.
    solution: [sbatch --mem=8G -t 25 assemble.sh, wait]
    mistakes: [[sbatch --mem=8G assemble.sh, wait], [sbatch --mem=8G -t 10 assemble.sh, wait]]
    explain: >
      With a limit of {nimble.limit} it waited only {nimble.wait}. This is backfill: Slurm lets a job jump the queue if its limit
      proves that it will delay nobody ahead of it. Ask for what you need plus a margin, and you will often go first.
