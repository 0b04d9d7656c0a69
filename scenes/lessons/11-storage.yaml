# Shared storage against local scratch.
format: 1
title: Shared storage and local scratch
platform: phoebe
start: 2027-01-04T09:00
shell:
  user: student
  programs:
    # Twenty passes over 30 GB, on the file server or on a copy on the node's own disk.
    search: {work: {cpu: 1min, memory: 2GB, read: 600GB}, prints: Searched on the shared storage.}
    search --local-copy:
      work: {cpu: 1min, memory: 2GB, read: 30GB, scratch: {write: 30GB, read: 600GB}}
      prints: Searched on local scratch.
  files:
    shared.sh: |
      #!/bin/bash
      #SBATCH --exclusive
      #SBATCH --time=01:00:00
      ./search
    local.sh: |
      #!/bin/bash
      #SBATCH --exclusive
      #SBATCH --time=01:00:00
      # First copies the database to $TMPDIR, on this node's own disk.
      ./search --local-copy

lesson:
  - say: >
      Your home folder is on a file server, which every node reaches over the network. `./search` reads a database of 30 GB
      from there, twenty times over, and computes very little. `shared.sh` runs it on a node of its own.
    task: Submit `shared.sh`, and `wait`.
    job: alone
    check:
      alone.kind = batch and alone.count = 1: Submit one batch job.
      alone.state = COMPLETED and alone.output has shared:
    solution: [sbatch shared.sh, wait, "seff {alone.id}"]
    mistakes: [[sbatch local.sh, wait]]
    explain: It took {alone.elapsed}, and computed for {alone.cpu_time} of that. For the rest it waited for data.

  - say: You have twelve such searches to do, and there are enough idle nodes for each to have its own.
    ask: How long does each take when all twelve run at once?
    choices:
      About {alone.elapsed}, as they share no node: crowd.elapsed < 1.5 * alone.elapsed
      About twice as long: crowd.elapsed >= 1.5 * alone.elapsed and crowd.elapsed < 5 * alone.elapsed
      More than five times as long: crowd.elapsed >= 5 * alone.elapsed
    answer: c
    task: Submit `shared.sh` with `--array=1-12`, and `wait`.
    jobs: crowd
    check:
      crowd.count = 12: That should be twelve jobs.
      crowd.wait < 5min: They should all run at once.
      crowd.state = COMPLETED and crowd.output has shared and crowd.output lacks scratch:
    solution: [sbatch --array=1-12 shared.sh, wait, "sacct -X -o JobID,NodeList,Elapsed"]
    mistakes: [[sbatch --array=1-2 shared.sh, wait], [sbatch --array=1-12%1 shared.sh, wait]]
    explain: >
      {crowd.elapsed}, or {crowd.elapsed / alone.elapsed} times as long. Slurm sets aside CPUs and memory, but not the file server.
      Your {crowd.count} jobs shared its speed with each other, and with everybody else who opened a file in that time.

  - say: >
      Each node also has a disk of its own, called local scratch; most sites put its path in `$TMPDIR`. `local.sh` copies the
      database there once, and makes its twenty passes over the copy.
    ask: How long do twelve of those take, copying included?
    choices:
      Less than a quarter of {crowd.elapsed}: staged.elapsed < 0.25 * crowd.elapsed
      About half of it: staged.elapsed >= 0.25 * crowd.elapsed and staged.elapsed < 0.9 * crowd.elapsed
      No less, because of the copying: staged.elapsed >= 0.9 * crowd.elapsed
    answer: a
    task: Submit `local.sh` as an array of twelve, and `wait`.
    jobs: staged
    check:
      staged.count = 12: That should be twelve jobs.
      staged.state = COMPLETED and staged.output has scratch and staged.output lacks shared:
    solution: [sbatch --array=1-12 local.sh, wait, "sacct -X -o JobID,NodeList,Elapsed"]
    mistakes: [[sbatch --array=1-12 shared.sh, wait]]
    explain: >
      {staged.elapsed}, which is {crowd.elapsed / staged.elapsed} times faster. The server sent the database once to each node in
      place of twenty times, and then {staged.count} disks worked side by side.

  - say: So is local scratch simply the faster disk?
    ask: One search, on a quiet cluster, took {alone.elapsed} from the server. How long does it take with a local copy?
    choices:
      Less: single.elapsed < alone.elapsed
      More: single.elapsed >= alone.elapsed
    answer: b
    task: Submit `local.sh` once, and `wait`.
    job: single
    check:
      single.kind = batch and single.count = 1: Submit one batch job.
      single.state = COMPLETED and single.output has scratch:
    solution: [sbatch local.sh, wait, "sacct -X -o JobID,NodeList,Elapsed"]
    mistakes: [[sbatch shared.sh, wait]]
    explain: >
      {single.elapsed}: the copy cost {single.elapsed - alone.elapsed} and gained nothing. This node's disk is no faster than the
      idle server. Its virtue is that the rest of the cluster does not share it.

      Use local scratch for data that many jobs read again and again, and for temporary files. No other node can see it, and
      it is usually wiped when the job ends, so copy your results home in the script's last lines.
