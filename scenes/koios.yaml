# The default partition is full and jobs wait, while the same nodes in `legacy` stand idle for whoever names them.
# Try:  twinrack run koios --set "jobs.patient.sbatch=-p cpu,legacy -N 4 --exclusive -t 3:00:00"
title: Koios, with idle nodes in another partition
platform: koios
start: 2027-01-04T08:00
jobs:
  # Takes all 19 nodes of `cpu`.
  - {name: lattice, user: alice, sbatch: -N 19 --exclusive -t 4:00:00, runs: 3h}
  # The same request three times: for the default partition, for `legacy`, and for whichever is free first.
  - {name: patient, at: 10min, user: bob, sbatch: -N 4 --exclusive -t 3:00:00, runs: 2h}
  - {name: informed, at: 15min, user: carol, sbatch: -p legacy -N 4 --exclusive -t 3:00:00, runs: 2h}
  - {name: flexible, at: 20min, user: dave, sbatch: "-p cpu,legacy -N 4 --exclusive -t 3:00:00", runs: 2h}
  # There are four P100s, so the third pair waits.
  - {name: train, at: 30min, user: erin, sbatch: -p gpu --gres=gpu:p100:2 -c 8 --array=1-3 -t 2:00:00, work: {gpu: 2h}}
  # The only node of `small_int` is drained, so this waits until it is cancelled.
  - {name: notebook, at: 40min, user: frank, sbatch: -p small_int -t 60, runs: 30min}
events:
  - {at: 2h, do: "scancel {notebook}"}
