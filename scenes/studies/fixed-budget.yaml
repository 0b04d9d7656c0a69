# twinrack sweep fixed-budget
# Three ways to spend about 130,000 EUR. The prices are examples, those of what-to-buy.
format: 1
title: CPU nodes, GPUs or memory for a fixed budget
scene: phoebe-week
replicas: 10
variants:
  9 CPU nodes: {nodes.n.count: 29}
  1 GPU node: {nodes.gpu.count: 3}
  memory x3: {nodes.n.memory: 1536GB}
targets:
  - 95% of GPU jobs start within 4 h
  - 95% of CPU jobs start within 4 h
