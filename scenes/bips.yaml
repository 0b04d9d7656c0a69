# A job of one thread takes a whole core of two CPUs, so 1,152 of them fill the cluster; the QOS sets the time limit.
# Try:  twinrack run bips --out b && twinrack explain b too-long
title: BIPS, with whole cores and a QOS for each time limit
platform: bips
start: 2027-01-04T08:00
jobs:
  # 1,200 replications of a simulation study. 48 of them have to wait.
  - {name: study-a, user: alice, sbatch: --array=1-600 -t 3:00:00, runs: 2h}
  - {name: study-b, at: 1min, user: bob, sbatch: --array=1-600 -t 3:00:00, runs: 150min}
  # The default QOS, medium, allows a day, so the first of these is rejected.
  - {name: too-long, at: 10min, user: carol, sbatch: -c 16 -t 2-00:00:00, runs: 5h}
  - {name: long, at: 11min, user: carol, sbatch: --qos=long -c 16 -t 2-00:00:00, runs: 5h}
  # With no --time, a job gets the limit of its QOS: here an hour, which is not enough.
  - {name: short, at: 20min, user: dave, sbatch: --qos=short -c 4, runs: 80min}
  # Two interactive jobs for each user.
  - {name: sessions, at: 3h, user: erin, sbatch: --qos=interactive -c 8 --array=1-3 -t 8:00:00, runs: 1h}
  # The GPU node has no SMT: 64 CPUs are 64 cores.
  - {name: network, at: 30min, user: frank, sbatch: -p gpu --gpus=1 -c 64 -t 6:00:00, work: {gpu: 4h}}
