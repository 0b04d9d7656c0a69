# Slurm only sets resources aside: one thread on -c 8 wastes seven CPUs, and 12 workers on -c 1 crawl.
format: 1
title: Asking for CPUs is not using them
platform: teaching
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    primes: {work: {cpu: 16min, memory: 20MB}, prints: The primes are counted.}
    pool: {work: {cpu: 36min, threads: 12, memory: 40MB}, prints: All 12 workers are done.}
    mystery: {work: {cpu: 25min, threads: 5, memory: 30MB}, prints: The mystery is solved.}
  files:
    primes.sh: "#!/bin/bash\n#SBATCH --time=01:00:00\n./primes\n"
    pool.sh: "#!/bin/bash\n#SBATCH --time=01:00:00\n./pool\n"
    mystery.sh: "#!/bin/bash\n#SBATCH --time=01:00:00\n./mystery\n"

lesson:
  - say: >
      `./primes` is an ordinary program: it has one thread, so it does one thing at a time. The option `-c` says how many
      CPUs a job wants. An option after `sbatch` wins over the same one in the script.
    task: Run it on one CPU with `sbatch -c 1 primes.sh`, and `wait`.
    job: one
    check:
      one.kind = batch and one.cpus = 1: Submit a batch job with one CPU.
      one.state = COMPLETED and one.output has primes:
    solution: [sbatch -c 1 primes.sh, wait]
    mistakes: [sbatch -c 1 primes.sh, [sbatch -c 2 primes.sh, wait], [sbatch pool.sh, wait]]
    explain: It took {one.elapsed}. `seff {one.id}` shows a CPU efficiency of {one.efficiency}, so its CPU was busy throughout.

  - say: A node here has {cluster.node_cpus} CPUs. It is tempting to take more of them.
    ask: How long will the same program take on 8 CPUs?
    choices:
      An eighth, about {one.elapsed / 8}: eight.elapsed < 0.25 * one.elapsed
      About half: eight.elapsed >= 0.25 * one.elapsed and eight.elapsed < 0.9 * one.elapsed
      Just as long, {one.elapsed}: eight.elapsed >= 0.9 * one.elapsed
    answer: c
    task: Submit it with 8 CPUs and `wait`. `seff` with the job's id then tells you how it went.
    job: eight
    check:
      eight.cpus = 8: The CPU count of job {eight.id} is {eight.cpus}. Ask for 8 with `-c 8`.
      eight.state = COMPLETED and eight.output has primes:
    solution: [sbatch -c 8 primes.sh, wait, "seff {eight.id}"]
    mistakes: [[sbatch primes.sh, wait], [sbatch -c 8 --wrap hostname, wait]]
    explain: >
      {eight.elapsed} again, at an efficiency of {eight.efficiency}. Slurm only sets CPUs aside; it cannot make a program use
      them. One worked, and {eight.cpus - 1} stood idle where nobody else could have them. You were charged for
      {eight.cpu_held} of CPU time, and used {eight.cpu_time}.

  - say: "`./pool` is different. It always starts 12 workers, like a Python program with `Pool(12)`."
    task: Submit `pool.sh` with a CPU for each worker, and `wait`.
    job: roomy
    check:
      roomy.cpus = 12: The CPU count of job {roomy.id} is {roomy.cpus}, and there are 12 workers.
      roomy.state = COMPLETED and roomy.output has workers:
    solution: [sbatch -c 12 pool.sh, wait]
    mistakes: [[sbatch -c 8 pool.sh, wait]]
    explain: It took {roomy.elapsed}, at an efficiency of {roomy.efficiency}.

  - say: Now the opposite mistake. You ask for one CPU, which is also the default, on a node that is otherwise empty.
    ask: What do the 12 workers do?
    choices:
      They spread over the idle CPUs, and are as fast as before: cramped.state = COMPLETED and cramped.elapsed < 2 * roomy.elapsed
      They take turns on one CPU, and need about 12 times as long: cramped.state = COMPLETED and cramped.elapsed > 10 * roomy.elapsed
      Slurm kills the job: cramped.state != COMPLETED
    answer: b
    task: Submit `pool.sh` with one CPU, and `wait`.
    job: cramped
    check:
      cramped.kind = batch and cramped.cpus = 1: Submit a batch job with one CPU.
      cramped.over = yes:
      cramped.output has workers: That job did not run `./pool` to its end.
    solution: [sbatch -c 1 pool.sh, wait, "seff {cramped.id}"]
    mistakes: [[sbatch -c 12 pool.sh, wait], [sbatch primes.sh, wait]]
    explain: >
      {cramped.elapsed}, or {cramped.elapsed / roomy.elapsed} times as long. Slurm fences a job in on the CPUs that it asked
      for. There is no error, and `seff` even reports {cramped.efficiency}, so only the time gives it away.

  - say: Nobody has told you how many threads `./mystery` starts. Find out by measuring.
    task: Run `mystery.sh` on just the right number of CPUs, so that it is as fast as it can be and none is idle.
    job: fitted
    check:
      fitted.kind = batch: Use `sbatch`.
      fitted.state = COMPLETED and fitted.output has mystery:
      fitted.efficiency > 95%: Job {fitted.id} used {fitted.efficiency} of its {fitted.cpus} CPUs. How many CPUs' worth is that?
      fitted.elapsed < 5min30s: Job {fitted.id} kept all its CPUs busy, and took {fitted.elapsed}. Would more help?
    hint: Try once with plenty, such as `-c 20`. The efficiency times the number of CPUs is the number that were busy.
    solution: [sbatch -c 20 mystery.sh, wait, "seff {fitted.id}", sbatch -c 5 mystery.sh, wait]
    mistakes: [[sbatch -c 4 mystery.sh, wait], [sbatch -c 6 mystery.sh, wait]]
    explain: >
      {fitted.cpus} CPUs, {fitted.elapsed}, and an efficiency of {fitted.efficiency}. Two numbers must agree: the CPUs that you
      ask of Slurm, and the threads that the program starts. If a program lets you choose, give it
      `$SLURM_CPUS_PER_TASK` in the script, and they always will.
