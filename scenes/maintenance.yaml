# A node fails and its job is requeued. Then the cluster empties itself for a maintenance window.
title: A node failure and a maintenance window
start: 2027-01-04T08:00
platform:
  name: four-nodes
  nodes:
    n: {count: 4, cores: 8, memory: 32GB}
  partitions:
    main: {nodes: n, default: yes, max_time: 1d, over_subscribe: exclusive}
jobs:
  # Loses n1 at 08:30, and starts again from the beginning on another node.
  - {name: unlucky, at: 1min, user: alice, sbatch: -N 1 -t 2:00:00, runs: 90min}
  - {name: pair, at: 2min, user: bob, sbatch: -N 2 -t 3:00:00, runs: 150min}
  # Its limit reaches into the window, so it waits until 14:00 although nodes are free.
  - {name: too-long, at: 2h, user: carol, sbatch: -N 1 -t 6:00:00, runs: 1h}
  # Ends before the window, so it runs at once.
  - {name: in-time, at: 130min, user: dave, sbatch: -N 1 -t 1:00:00, runs: 50min}
events:
  - at: 0s
    do: scontrol create reservation ReservationName=upgrade StartTime=12:00 Duration=2:00:00 Nodes=ALL Users=root Flags=MAINT
  - {at: 30min, do: scontrol update NodeName=n1 State=DOWN Reason=memory}
  - {at: 90min, do: scontrol update NodeName=n1 State=RESUME}
