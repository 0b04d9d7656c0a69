# The parts of a cluster, and a job's way from ssh to its output on shared storage.
format: 1
title: Your first job
platform: phoebe
start: 2027-01-04T09:00
shell:
  user: student
  outside: yes
  files:
    hello.sh: |
      #!/bin/bash
      #SBATCH --job-name=hello
      #SBATCH --time=00:10:00
      echo "Hello from $(hostname)"
      sleep 120
jobs:
  - {name: galaxies, user: alice, sbatch: -N 6 --exclusive -t 2-00:00:00, runs: 30h}
  - {name: proteins, user: bob, sbatch: -p gpu --gpus=4 -c 16 -t 1-00:00:00, runs: 20h}

lesson:
  - say: >
      A cluster is many computers, called nodes, that are joined by a fast network and shared by many people. This one is
      called {cluster.name}. It has {cluster.nodes} compute nodes for the real work, and one file server that all of them use.

      You never sit in front of it. You connect to one more computer, the login node, which is its front door.
    task: You are on your laptop. Connect with `ssh student@{cluster.name}`.
    check:
      shell.place = login:
    solution: ssh student@phoebe
    mistakes: [hostname, ssh n4]
    explain: >
      The prompt has changed: what you type now runs on `{shell.host}`. That node has {cluster.login_cores} cores for
      everybody who is logged in, so it is for editing files and handing in work, and not for computing.

  - say: >
      A program called Slurm hands out the compute nodes. It groups them into partitions, each with rules of its own, such
      as the longest time for which you may keep a node.
    task: Ask Slurm what there is, with `sinfo`.
    check:
      shell.printed has NODELIST and shell.printed has idle:
    hint: Type `sinfo` with no options, so that it shows the state of the nodes.
    solution: sinfo
    mistakes: [ls, squeue]
    explain: >
      Each line is a set of nodes in one state: `idle` nodes are free, `alloc` ones are taken, and `mix` ones are partly
      taken. Alice has {galaxies.nodes} of them just now. The star marks the partition that you get if you name none.

      An ordinary node here has {cluster.node_cores} cores and {cluster.node_memory} of memory.

  - say: >
      Work that you hand to Slurm is a job. You describe it in a job script: the `#SBATCH` lines say what it needs, and the
      other lines are the commands to run. Read one with `cat hello.sh`.
    task: Submit it with `sbatch hello.sh`, and then look for it in the queue with `squeue`.
    job: first
    check:
      first.kind = batch and first.name = hello: That was not `hello.sh` as a batch job. Type `sbatch hello.sh`.
      shell.printed has "NODELIST(REASON)": Slurm has taken it as job {first.id}. Now look at the queue with `squeue`.
    solution: [sbatch hello.sh, squeue]
    mistakes: [squeue, sbatch hello.sh]
    explain: >
      `sbatch` does not wait for the job. It only prints the job's id, here {first.id}, and Slurm does the rest: you could
      log out now. In the column ST, `PD` is pending, which means waiting, and `R` is running. A job that is over leaves
      the list.

  - say: >
      The script prints the name of the computer that it runs on. A batch job has no screen, so what it prints goes into a
      file, `slurm-{first.id}.out`.

      In this twin, time passes only when you let it: `sleep 60` skips a minute, and `wait` skips to the end of your jobs.
      On a real cluster you would get a coffee, and look at `squeue` again.
    ask: Whose name will be in the file?
    choices:
      Your laptop's: first.output has laptop
      The login node's, where you typed `sbatch`: first.output has login
      A compute node's: first.output has first.nodelist
    answer: c
    task: Let the job finish, and read its output with `cat slurm-{first.id}.out`.
    check:
      first.over = yes: Job {first.id} is {first.state}. Type `wait`.
      shell.printed has first.output: The job is over. `ls` shows its output file; read it with `cat`.
    solution: [wait, "cat slurm-{first.id}.out"]
    mistakes: [[wait, cat hello.sh], "cat slurm-{first.id}.out"]
    explain: >
      Slurm picked {first.nodelist}, ran your script there for {first.elapsed}, and freed the node's cores again.

      The file was written on {first.nodelist}, yet you read it on the login node without copying it. Your home folder is
      on the file server, so every node sees the same files.

      That is the way of every job: ssh, login node, `sbatch`, queue, compute node, shared storage.
