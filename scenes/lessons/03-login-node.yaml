# Computing on the login node slows everyone.
format: 1
title: The login node is shared
platform: sasquatch
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    make: {work: {cpu: 2min, threads: 4}, prints: The build is done.}
    simulate: {work: {cpu: 8h, threads: 48}, prints: The simulation is done.}
  files:
    simulate.sh: |
      #!/bin/bash
      #SBATCH --job-name=simulate
      #SBATCH --cpus-per-task=48
      #SBATCH --time=01:00:00
      ./simulate

lesson:
  - say: >
      What you type at the prompt runs on the login node, `{shell.host}`. Slurm knows nothing of it. For small chores, such
      as editing or compiling, that is just what the node is for.
    task: Compile your program with `time make`, and note how long it takes.
    job: quiet
    check:
      quiet.kind = login and quiet.output has build: Type `time make` at the prompt, without Slurm.
      quiet.state = COMPLETED:
    solution: time make
    mistakes: [["sbatch --wrap make", wait]]
    explain: It took {quiet.elapsed}. Nobody else was using the node's {cluster.login_cores} cores.

  - meanwhile:
      - {name: bobs, user: bob, on: login, work: {cpu: 8h, threads: 48}}
    say: Bob does not like queues. He has just started his simulation, with 48 threads, right here. `top` shows it.
    ask: How long will the same `make` take now?
    choices:
      As before, about {quiet.elapsed}: crowded.elapsed < 1.2 * quiet.elapsed
      A little longer, at most twice as long: crowded.elapsed >= 1.2 * quiet.elapsed and crowded.elapsed <= 2 * quiet.elapsed
      More than twice as long: crowded.elapsed > 2 * quiet.elapsed
    answer: c
    task: Run `time make` again.
    job: crowded
    check:
      crowded.kind = login and crowded.output has build: Type `time make` at the prompt, without Slurm.
      crowded.state = COMPLETED:
      crowded.end <= bobs.end: Bob's program had ended by then. `retry` turns the clock back.
    solution: time make
    mistakes: [top, [sleep 2h, time make]]
    explain: >
      {crowded.elapsed}, or {crowded.elapsed / quiet.elapsed} times as long. The cores are shared out among all threads that
      want them, and most of those are Bob's. Everybody on this node feels it, whatever they type.

  - meanwhile:
      - {name: carols, at: 1h, user: carol, on: login, work: {cpu: 20min, threads: 4}}
    skip: 1h
    say: >
      An hour later Bob is done, and Carol has started a large build. Just this once, be the one who does it wrong: your
      own `./simulate` has 48 threads too.
    task: Run `time ./simulate` on the login node.
    job: hog
    check:
      hog.kind = login and hog.name has simulate: Type `time ./simulate` at the prompt, without Slurm.
      hog.state = COMPLETED:
      hog.start < carols.start + 3min: Carol was nearly done before you began. `retry` turns the clock back.
    solution: time ./simulate
    mistakes: [make, [sbatch simulate.sh, wait]]
    explain: >
      Your run took {hog.elapsed}. Carol's build is ten times the size of yours, so it needs {quiet.elapsed * 10} on a quiet
      node. It took {carols.elapsed}. On a real cluster, an admin or a watchdog program would have killed yours by now.

  - say: "`simulate.sh` asks Slurm for 48 CPUs for the same program."
    ask: Counting the time in the queue, when will you have the result?
    choices:
      Sooner than on the login node: proper.turnaround < 0.9 * hog.elapsed
      After about the same time: proper.turnaround >= 0.9 * hog.elapsed and proper.turnaround <= 1.1 * hog.elapsed
      Later: proper.turnaround > 1.1 * hog.elapsed
    answer: a
    task: Submit it, and `wait`. `seff` with the job's id then shows how long it took.
    job: proper
    check:
      proper.kind != login: That ran on the login node again. Use `sbatch simulate.sh`.
      proper.cpus >= 48: That job has too few CPUs for 48 threads.
      proper.state = COMPLETED and proper.output has simulation:
    solution: [sbatch simulate.sh, wait, "seff {proper.id}"]
    mistakes: [./simulate, [sbatch -c 2 simulate.sh, wait]]
    explain: >
      {proper.turnaround} in place of {hog.elapsed}. On {proper.nodelist} it had {proper.cpus} cores to itself, and it slowed
      nobody. On a busy day you would have waited first, but in a queue that is fair to all.

  - say: >
      Some sites have more than one front door. This one has a second login node, `login-2`, and a larger node for trying
      things out without a job, `interactive-1`.
    task: Go to the interactive node with `ssh`.
    check:
      shell.host = interactive-1:
    solution: ssh interactive-1
    explain: >
      It is shared too, so it is for short tests. As a rule of thumb, whatever keeps more than a core or two busy for more
      than a few minutes belongs in a job. Your site's guide has the exact rule.
