# twinrack sweep maintenance-day
# The cost is more than the day: a job whose time limit reaches into the window cannot start before it.
format: 1
title: The cost of a maintenance day
scene: phoebe-week
set: {workload.duration: 14d, workload.load: 0.7, workload.work: no}
replicas: 10
variants:
  Wednesday:
    events.+: {at: 0s, do: scontrol create reservation ReservationName=upgrade StartTime=2027-01-06T08:00 Duration=1-0 Nodes=ALL Users=root Flags=MAINT}
  Saturday:
    events.+: {at: 0s, do: scontrol create reservation ReservationName=upgrade StartTime=2027-01-09T08:00 Duration=1-0 Nodes=ALL Users=root Flags=MAINT}
  Wednesday morning:
    events.+: {at: 0s, do: scontrol create reservation ReservationName=upgrade StartTime=2027-01-06T08:00 Duration=4:00:00 Nodes=ALL Users=root Flags=MAINT}
