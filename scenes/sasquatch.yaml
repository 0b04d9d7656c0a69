# One login node is overloaded while the other is free, a home runs over its quota, and a third Workbench session waits.
# Try:  twinrack run sasquatch --set jobs.hog.on=interactive-1      the place for such a program
title: Sasquatch, with two login nodes and home quotas
platform: sasquatch
accounts: sasquatch-accounts.txt
start: 2027-01-04T08:00
jobs:
  # The same compilation on each login node, while somebody computes on the first.
  - {name: hog, user: alice, on: login-1, work: {cpu: 8h, threads: 60}}
  - {name: slowed, at: 1min, user: bob, on: login-1, work: {cpu: 8min, threads: 4}}
  - {name: spared, at: 1min, user: carol, on: login-2, work: {cpu: 8min, threads: 4}}
  # A home holds 100 GB, so the second of these fails. The third writes to its group's storage.
  - {name: fits, at: 2min, user: dave, sbatch: -c 8 -t 30, work: {cpu: 1h, home: 70GB}}
  - {name: overflows, at: 15min, user: dave, sbatch: -c 8 -t 30, work: {cpu: 1h, home: 70GB}}
  - {name: elsewhere, at: 30min, user: dave, sbatch: -c 8 -t 30, work: {cpu: 1h, write: 70GB}}
  # Two sessions for each user.
  - {name: sessions, at: 5min, user: erin, sbatch: -p cpu-pwb -c 4 --array=1-3 -t 12:00:00, runs: 1h}
  # The main nodes are full. A test starts at once, and a group's job overtakes one of the general account.
  - {name: genomes, at: 45min, user: alice, sbatch: -N 30 --exclusive -t 2:00:00, runs: 1h}
  - {name: general, at: 50min, user: frank, sbatch: -p cpu-core-sponsored -N 20 --exclusive -t 60, runs: 40min}
  - {name: group, at: 55min, user: carol, sbatch: -N 20 --exclusive -t 60, runs: 40min}
  - {name: test, at: 1h, user: bob, sbatch: -p cpu-test -c 8 -t 15, runs: 5min}
