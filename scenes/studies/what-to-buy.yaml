# twinrack plan what-to-buy
format: 1
title: What Phoebe should buy for two years of growth
scene: phoebe-week
set: {workload.load: 0.5}
growth: 20%            # a year
years: 2
targets:
  - 95% of GPU jobs start within 4 h
  - 90% of CPU jobs start within 4 h
budget: 450000
power_cap: 36kW        # for the whole cluster, with everything busy
prices:
  example: yes         # round figures, not quotes: put in your own
  currency: EUR
  electricity: 0.20    # a kWh
  pue: 1.3
  lifetime: 5          # years of electricity
  items:
    cpu-node: {nodes: n, price: 14000, step: 2, most: 12}
    gpu-node: {nodes: gpu, price: 130000, most: 3}
    fat-node: {nodes: n, with: {memory: 2TB}, price: 26000, step: 2, most: 2}
    memory: {memory: n, size: 512GB, price: 3500}
    storage: {set: {storage.read_bandwidth: 6GB/s, storage.write_bandwidth: 3GB/s}, price: 60000, power: 900W}
    network: {set: {network.bandwidth: 200Gbps}, price: 45000, power: 300W}
