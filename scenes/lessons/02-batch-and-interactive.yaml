# Batch and interactive jobs, modules, ssh to a compute node, and why a job cannot download.
format: 1
title: Modules and interactive jobs
platform: phoebe
start: 2027-01-04T09:00
shell:
  user: student
  modules:
    R/4.3.2: {about: The R language for statistics}
    GCC/13.2.0: {about: "The GNU compilers for C, C++ and Fortran"}
  programs:
    Rscript survey.R: {work: {cpu: 5min, memory: 900MB}, needs: R/4.3.2, prints: The survey is analysed.}
  files:
    survey.R: |
      # A stand-in for your own analysis.
    survey.sh: |
      #!/bin/bash
      #SBATCH --job-name=survey
      #SBATCH --time=00:20:00
      Rscript survey.R

lesson:
  - say: >
      A batch job runs a script while you are away. `survey.sh` starts an analysis in R, which is installed on this
      cluster. Read it with `cat survey.sh`.
    ask: What will become of the job?
    choices:
      It will complete: bare.state = COMPLETED
      It will start, and fail: bare.state = FAILED
      "`sbatch` will refuse it": bare.state = REJECTED
    answer: b
    task: Submit `survey.sh` as it is, `wait` for it, and read its output file.
    job: bare
    check:
      bare.name = survey and bare.kind = batch: Submit it with `sbatch survey.sh`.
      bare.over = yes:
      bare.output lacks analysed: That job had R loaded already. For this step, `module purge` and submit the script unchanged.
      shell.printed has bare.output: The job is over. See what it wrote, with `cat slurm-{bare.id}.out`.
    solution: [sbatch survey.sh, wait, "cat slurm-{bare.id}.out"]
    mistakes: [[sbatch survey.sh, wait], [Rscript survey.R]]
    explain: >
      Slurm checks only what a job asks for, and not its commands. So job {bare.id} was accepted, and {bare.state} when the
      shell could not find `Rscript`.

      A cluster holds many programs in many versions, and keeps them out of each other's way. You choose the ones that you
      want by loading modules.

  - say: >
      `module avail` lists the modules, `module load NAME` loads one, and `module list` shows what is loaded. `ml NAME` is
      short for `module load NAME`.
    task: Make the job complete. Find R's module, and load it in the script (`nano survey.sh`), on a line before `Rscript`.
    job: fixed
    check:
      fixed.kind = batch: That did not run as a batch job. Use `sbatch`.
      fixed.over = yes:
      fixed.state = COMPLETED and fixed.output has analysed: Job {fixed.id} did not run the analysis. Read `slurm-{fixed.id}.out`.
    hint: The line is `module load R/4.3.2`. It goes below the `#SBATCH` lines.
    solution:
      - module avail
      - sed -i 's|^Rscript|module load R/4.3.2; Rscript|' survey.sh
      - sbatch survey.sh
      - wait
    mistakes: [[sbatch survey.sh, wait], ["sbatch --wrap 'ml GCC/13.2.0; Rscript survey.R'", wait]]
    explain: >
      This time it ran for {fixed.elapsed} on {fixed.nodelist}. Loading the module before `sbatch` works too, because a job
      inherits your shell's settings. But a script that loads its own modules, with their versions, still works next year.

  - say: Sometimes you want to type on a compute node yourself. Node n5 is idle, and you have no job.
    ask: Does `ssh n5` let you in?
    choices:
      No, not without a job there: shell.place = login
      Yes, because nobody is using it: shell.place = node
    answer: a
    task: Try it.
    check:
      shell.jobs = 0: You still have a job. Let it end, or `scancel` it.
      shell.printed has pam_slurm_adopt:
    solution: ssh n5
    mistakes: [hostname, rm /etc/hosts]
    explain: >
      If anybody could walk in, Slurm could not promise the node's {cluster.node_cores} cores to the next job. So most sites
      let you into a compute node only while a job of yours runs there.

  - say: >
      An interactive job is one in which you type the commands. `salloc` takes the same options as `sbatch`, waits in the
      same queue, and then tells you which node is yours.
    task: Get a node for half an hour with `salloc -t 30`, and `ssh` to that node.
    job: session
    check:
      session.kind = interactive and session.state = RUNNING: You need an interactive job that is still running. Use `salloc -t 30`.
      shell.place = node: Job {session.id} holds {session.nodelist} for you, but your prompt is still on the login node. Try `ssh {session.nodelist}`.
    solution: [salloc -t 30, "ssh {session.nodelist}"]
    explain: >
      You are on {shell.host}, with the same home folder as before. `srun --pty bash` does both steps in one.

  - say: Suppose that your analysis needs a file from the web.
    ask: What happens if you fetch it from here, on the compute node?
    choices:
      It arrives: shell.printed lacks unreachable
      The download fails: shell.printed has unreachable
    answer: b
    task: Try `curl https://example.org/data.csv`.
    check:
      shell.place = node: You are no longer on a compute node. `srun --pty bash` takes you to one.
      shell.printed has unreachable:
    solution: curl https://example.org/data.csv
    mistakes: [ls]
    explain: >
      At many sites the compute nodes have no way out to the internet. Download data and install packages on the login
      node first; through the shared storage, your jobs will find them.

  - say: An interactive job holds its CPUs even while you think, or have lunch.
    task: Give them back. `exit` leaves the node, and a second `exit` ends the allocation.
    check:
      shell.place = login: You are still on {shell.host}.
      shell.jobs = 0: You are back on the login node, but `squeue --me` still lists your job. Type `exit` once more.
    solution: [exit, exit]
    explain: >
      The {session.cpus} CPUs of job {session.id} are free again. Use interactive jobs to try things out, and batch jobs
      for all that is long: they wait in the queue without you, and end as soon as the work does.
