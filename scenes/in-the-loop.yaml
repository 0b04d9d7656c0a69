# These kernels run on this machine's own cores when the simulation reaches them. The prediction is the platform's, so it
# is close only if the platform is this machine:
#       twinrack calibrate --out here.yaml
#       twinrack run in-the-loop --platform here.yaml
title: Real kernels in the loop
platform:
  name: one-node
  nodes:
    n: {cores: 1, memory: 8GB}
jobs:
  - {name: arithmetic, user: alice, sbatch: -t 5, kernel: {name: matmul, real: yes}}
  - {name: memory, user: bob, sbatch: -t 5, kernel: {name: triad, real: yes}}
  # Not real: it only waits for the other two.
  - {name: report, user: alice, sbatch: "-t 5 -d afterok:{arithmetic}:{memory}", runs: 1s}
