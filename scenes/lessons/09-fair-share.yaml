# Fair share and QOS: the queue is not first come, first served.
format: 1
title: Who goes first?
platform:
  name: classroom
  nodes:
    n: {count: 2, cores: 16, memory: 64GB, speed: 30GFlops}
  partitions:
    main: {nodes: n, max_time: 1d}
  qos:
    normal: {Priority: 0}
    urgent: {Priority: 100, MaxWall: "01:00:00", MaxJobsPerUser: 1, UsageFactor: 2, Flags: DenyOnLimit}
  slurm: {PriorityWeightAge: 1000, PriorityWeightFairshare: 10000, PriorityWeightQOS: 20000}
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    model: {runs: 50min, prints: The model has run.}
  files:
    model.sh: |
      #!/bin/bash
      #SBATCH --job-name=model
      #SBATCH --cpus-per-task=16
      #SBATCH --time=01:00:00
      ./model

lesson:
  - meanwhile:
      - {name: bobs, user: bob, sbatch: --array=1-12 -c 16 -t 60, runs: 50min}
    skip: 70min
    say: >
      Over an hour ago Bob submitted {bobs.count} jobs, each for a whole node. He has filled both nodes ever since, and most of
      his jobs are still waiting, as `squeue` shows. Your `model.sh` needs a whole node too.
    ask: When does your job start?
    choices:
      At once, and one of Bob's is thrown out: newcomer.wait < 1min
      When a node comes free, ahead of Bob's waiting jobs: newcomer.wait >= 1min and newcomer.start < bobs.start
      After all of Bob's, because he was first: newcomer.start >= bobs.start
    answer: b
    task: Submit `model.sh`, compare the priorities with `sprio`, and `wait`.
    job: newcomer
    check:
      newcomer.name = model and newcomer.cpus = 16 and newcomer.qos = normal: Submit `model.sh` as it is.
      newcomer.submit < shell.began + 2h: Too much time had passed. `retry` turns the clock back.
      newcomer.state = COMPLETED:
    solution: [sbatch model.sh, sprio, wait]
    mistakes: [sbatch model.sh, [sleep 8h, sbatch model.sh, wait]]
    explain: >
      You waited {newcomer.wait}, only until a node was free. The queue is ordered by priority, which is a sum of parts. Waiting
      adds a little. Here much more comes from fair share, which is high for people who have used little of late.

  - say: Slurm keeps the score for everybody.
    task: Look at it with `sshare -a`.
    check:
      shell.printed has FairShare and shell.printed has bob:
    solution: sshare -a
    mistakes: [squeue]
    explain: >
      RawUsage is CPUs times seconds. Bob has held {bobs.cpu_held / 1h} CPU hours and you {newcomer.cpu_held / 1h}, so your
      FairShare, between 0 and 1, is the higher. Old usage fades, by half in a week here. It is what you hold that counts,
      and not what you use, so idle CPUs cost you priority too.

  - meanwhile:
      - {name: carols, at: 5h30min, user: carol, sbatch: -c 16 -t 60, runs: 50min}
    skip: 5h
    say: Later that day Bob is done, and the cluster is empty. Carol, who has run nothing yet, will submit one job in half an hour.
    ask: You submit eight jobs now. When does Carol's start?
    choices:
      Before some of yours: carols.start < heavy.start
      After all of yours: carols.start >= heavy.start
    answer: a
    task: Submit `model.sh` as an array of eight, with `--array=1-8`, and `wait`.
    jobs: heavy
    check:
      heavy.count = 8 and heavy.name = model and heavy.cpus = 16 and heavy.qos = normal: Submit eight jobs of `model.sh`.
      heavy.submit < shell.began + 25min: Too much time had passed. `retry` turns the clock back.
      heavy.state = COMPLETED:
    solution: [sbatch --array=1-8 model.sh, wait, "sacct -a -X -o JobID,User,Submit,Start"]
    mistakes: [[sbatch model.sh, wait]]
    explain: >
      Carol waited {carols.wait}, and the last of yours {heavy.wait}. The rule that helped you in the morning now helps her. So
      you may submit as many jobs as you like: they fill the cluster when nobody else wants it, and give way when somebody does.

  - meanwhile:
      - {name: daves, user: dave, sbatch: --array=1-2 -c 16 -t 60, runs: 50min}
      - {name: erins, user: erin, sbatch: --array=1-2 -c 16 -t 3:00:00, runs: 170min}
    say: >
      Dave has both nodes, and Erin is waiting for them. She has used nothing, so her fair share beats yours. But your
      paper is due tonight.

      A QOS, or quality of service, is a set of terms that you choose with `--qos=NAME`. `sacctmgr show qos` lists them.
    task: Get one run of `model.sh` started before Erin's second job, and `wait` for it.
    job: rush
    check:
      rush.name = model and rush.cpus = 16: Submit `model.sh`.
      rush.state = COMPLETED:
      rush.start < erins.start: Both of Erin's jobs went first. `retry` turns the clock back.
    hint: One QOS has a higher priority than `normal`. Its name is `urgent`.
    solution: [sacctmgr show qos, sbatch --qos=urgent model.sh, sprio, wait]
    mistakes: [[sbatch model.sh, wait]]
    explain: In the QOS `{rush.qos}` you waited {rush.wait}, and took the first node that came free. Its part of the priority outweighs fair share.

  - say: Then why would anybody use `normal`?
    ask: What happens to an urgent job with a limit of four hours?
    choices:
      It is refused: lengthy.state = REJECTED
      It goes first too: lengthy.state != REJECTED
    answer: a
    task: Try `sbatch --qos=urgent -t 4:00:00 model.sh`.
    job: lengthy
    check:
      lengthy.qos = urgent and lengthy.limit = 4h: Ask for the QOS `urgent`, and for four hours.
    solution: sbatch --qos=urgent -t 4:00:00 model.sh
    mistakes: [sbatch -t 4:00:00 model.sh]
    explain: >
      A QOS gives with one hand and takes with the other. This one is for one short job at a time, and counts double in your
      usage. Each site makes its own, so read its guide. And when a job waits, `squeue` gives the reason and `sprio` the figures.
