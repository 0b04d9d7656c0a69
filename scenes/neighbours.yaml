# Jobs that hold different cores still share a memory bus and a file server.
# Try:  twinrack run neighbours --out n && twinrack explain n left         who slowed it
#       twinrack run neighbours --set storage.read_bandwidth=12GB/s        would faster disks help?
title: Neighbours that slow each other
platform: phoebe
jobs:
  # The same memory-bound program: alone on a node, and twice on one node.
  - {name: alone, user: alice, sbatch: -w n4 -c 64 -t 60, work: {cpu: 1h, threads: 32, stream: 150TB}}
  - {name: left, user: bob, sbatch: -w n5 -c 64 -t 60, work: {cpu: 1h, threads: 32, stream: 150TB}}
  - {name: right, user: carol, sbatch: -w n5 -c 64 -t 60, work: {cpu: 1h, threads: 32, stream: 150TB}}
  # Each would read its input in 100 s. Eight at once take 800 s, and run out of time.
  - {name: readers, at: 1min, user: dave, sbatch: --array=1-8 -t 10, work: {read: 300GB, cpu: 2min}}
  # Asks for 16 cores and uses one.
  - {name: wasteful, at: 2min, user: erin, sbatch: -c 32 -t 30, work: {cpu: 20min, threads: 1}}
  # Asks for too little memory.
  - {name: greedy, at: 3min, user: frank, sbatch: --mem=10G -t 30, work: {cpu: 20min, memory: 40GB}}
