# Partitions, preemption and a maintenance window.
format: 1
title: Partitions and their rules
platform: phoebe
start: 2027-01-04T08:00
shell:
  user: student
  programs:
    climate: {work: {cpu: 2h}, prints: The climate run is done.}
  files:
    climate.sh: |
      #!/bin/bash
      #SBATCH --job-name=climate
      #SBATCH --time=04:00:00
      ./climate

lesson:
  - say: >
      A partition is a set of nodes with a set of rules, and you choose one with `-p`. The same node can be in several. In
      `sinfo`, compare the nodes and the TIMELIMIT of `cpu`, `cpu_int` and `preempt`. A time such as 5-00:00:00 is five days.
    ask: What happens if you ask `preempt` for seven days?
    choices:
      It is refused: lengthy.state = REJECTED
      The job runs, and is stopped after five: lengthy.state = RUNNING
      Slurm moves it to a partition that allows seven: lengthy.partition != preempt
    answer: a
    task: Try `sbatch -p preempt -t 7-00:00:00 climate.sh`.
    job: lengthy
    check:
      lengthy.partition = preempt and lengthy.limit = 7d: Ask the partition `preempt` for seven days.
    solution: [sinfo, sbatch -p preempt -t 7-00:00:00 climate.sh]
    mistakes: [sbatch -t 7-00:00:00 climate.sh]
    explain: >
      The partition's limit is a ceiling for your own. Some sites accept such a job, and leave it pending for ever with the
      reason PartitionTimeLimit.

  - meanwhile:
      - {name: owners, at: 90min, user: alice, sbatch: -p cpu_int -N 20 -n 1280 -c 2 --mem=100G -t 60, runs: 1h}
    say: >
      `preempt` lends you nodes that others have a better right to. `./climate` computes for two hours. At
      {shell.began + 90min}, Alice will want all twenty nodes for an hour, through `cpu_int`, which ranks highest.
    ask: What happens to your job in `preempt` then?
    choices:
      Nothing, and Alice waits: borrowed.attempts = 1 and borrowed.turnaround < borrowed.elapsed + 10min
      It is paused, and goes on afterwards: borrowed.attempts = 1 and borrowed.turnaround >= borrowed.elapsed + 10min
      It is killed, and starts again from the beginning: borrowed.attempts > 1
    answer: c
    task: Submit `climate.sh` to `preempt`. Look at `squeue` after `sleep 100m`, and then `wait`.
    job: borrowed
    check:
      borrowed.name = climate and borrowed.partition = preempt: Submit `climate.sh` with `-p preempt`.
      borrowed.submit < shell.began + 1h: Too much time had passed. `retry` turns the clock back.
      borrowed.state = COMPLETED:
    solution: [sbatch -p preempt climate.sh, sleep 100m, squeue, wait]
    mistakes: [[sbatch climate.sh, wait]]
    explain: >
      Your job was preempted and put back in the queue. It lost {borrowed.lost} of work, and the result came after
      {borrowed.turnaround}. Such a partition suits short jobs, and programs that save their state and can go on from it.

  - meanwhile:
      - {name: owners_next, at: 90min, user: alice, sbatch: -p cpu_int -N 20 -n 1280 -c 2 --mem=100G -t 60, runs: 1h}
    say: Alice will do the same again at {shell.began + 90min}. `scontrol show partition cpu` shows another PreemptMode for the default partition.
    ask: What happens to your job in `cpu`?
    choices:
      Nothing, and Alice waits: paused.attempts = 1 and paused.turnaround < paused.elapsed + 10min
      It is paused, and goes on afterwards: paused.attempts = 1 and paused.turnaround >= paused.elapsed + 10min
      It is killed, and starts again from the beginning: paused.attempts > 1
    answer: b
    task: Submit `climate.sh` to `cpu`. Look at `squeue` after `sleep 100m`, and then `wait`.
    job: paused
    check:
      paused.name = climate and paused.partition = cpu: Submit `climate.sh` to the partition `cpu`.
      paused.submit < shell.began + 1h: Too much time had passed. `retry` turns the clock back.
      paused.state = COMPLETED:
    solution: [sbatch climate.sh, sleep 100m, squeue, wait]
    mistakes: [[sbatch -p cpu_int climate.sh, wait]]
    explain: >
      It was suspended, `S` in `squeue`: it stayed in memory, and gave up its cores for {paused.turnaround - paused.elapsed - paused.wait}.
      No work was lost, and the result came after {paused.turnaround}.

  - meanwhile:
      - do: scontrol create reservation ReservationName=upgrade StartTime=now+3hours Duration=6:00:00 Nodes=ALL Users=root Flags=MAINT
    say: >
      The admins have reserved every node for maintenance, from {shell.began + 3h} on; see `scontrol show reservation`. Until
      then the cluster is idle. Your program needs two hours, and its script asks for four.
    ask: When does the job start?
    choices:
      At once, as it will be done in time: blocked.wait < 1h
      After the maintenance: blocked.wait >= 1h
    answer: b
    task: Submit `climate.sh` as it is, read the reason in `squeue`, and `wait`.
    job: blocked
    check:
      blocked.name = climate and blocked.limit = 4h: Submit `climate.sh` with its limit of four hours.
      blocked.submit < shell.began + 1h: Too much time had passed. `retry` turns the clock back.
      blocked.state = COMPLETED:
    solution: [sbatch climate.sh, squeue, wait]
    mistakes: [[sbatch -t 150 climate.sh, wait]]
    explain: >
      It waited {blocked.wait}, at first beside idle nodes. Slurm starts no job whose limit reaches into the window, so that
      the admins need not kill any. Nothing is broken when `squeue` says ReqNodeNotAvail in the days before a maintenance.

  - meanwhile:
      - do: scontrol create reservation ReservationName=repair StartTime=now+3hours Duration=6:00:00 Nodes=ALL Users=root Flags=MAINT
    say: The upgrade went wrong, and there will be a second window, from {shell.began + 3h} on.
    task: Get the result before it begins.
    job: timely
    check:
      timely.name = climate: Submit `climate.sh`.
      timely.over = yes:
      timely.state = COMPLETED: Job {timely.id} ended as {timely.state}. `retry` turns the clock back.
      timely.end <= shell.began + 3h: It ran only after the window. `retry` turns the clock back.
    hint: The limit must be longer than the program's two hours, and end before the window.
    solution: [sbatch -t 2:30:00 climate.sh, wait]
    mistakes: [[sbatch climate.sh, wait], [sbatch -t 90 climate.sh, wait]]
    explain: >
      With a limit of {timely.limit} it fitted, and ended {shell.began + 3h - timely.end} before the window. You can also lower the
      limit of a job that is waiting, with `scontrol update JobId=ID TimeLimit=2:30:00`.
