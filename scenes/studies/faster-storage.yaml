# twinrack sweep faster-storage
# Only jobs that are described by their work, or by a class, feel the storage. Those of phoebe-week are.
format: 1
title: Faster storage
scene: phoebe-week
replicas: 10
variants:
  half as fast: {storage: {read_bandwidth: 1.5GB/s, write_bandwidth: 0.75GB/s}}
  twice as fast: {storage: {read_bandwidth: 6GB/s, write_bandwidth: 3GB/s}}
  four times as fast: {storage: {read_bandwidth: 12GB/s, write_bandwidth: 6GB/s}}
