#!/usr/bin/env bash
# A throw-away Slurm cluster for test_slurm.hpp, which starts this as process 1 of new namespaces. It prints "ready", and
# ends with all its daemons when standard input closes.
#
# test_slurm.sh FOLDER BUILD SPEED ACCOUNTING     FOLDER holds policy.conf; ACCOUNTING is yes or no
set -euo pipefail
readonly folder=$1 build=$2 speed=$3 accounting=$4

# These daemons trust everybody, so they must have no network but their own loopback.
if (($$ != 1)) || [[ -n $(ip -o address show) ]]; then
  echo "run this only under unshare --net --uts --ipc --mount --pid" >&2
  exit 1
fi

patiently() {
  local deadline=$((SECONDS + 180))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "gave up waiting for: $*" && tail -n 15 "$folder"/log/* && exit 1; } >&2
    sleep 0.2
  done
}

set_up_machine() {
  ip link set lo up
  # With 127.0.0.1 as the only address, getaddrinfo refuses IPv4.
  ip address add 127.0.0.2/8 dev lo
  hostname head
  mkdir -p state spool log dev db home build
  mount -t tmpfs tmpfs /dev/shm
  for scratch in state db dev; do mount -t tmpfs tmpfs "$scratch"; done
  # Ordinary users may be unable to reach the checkout.
  mount --rbind "$build" build
  local uid=52000 user
  cp /etc/passwd /etc/group .
  sed -i -E '/^(alice|bob|carol|dave):/d' passwd group
  for user in alice bob carol dave; do
    echo "$user:x:$((++uid)):$uid::$folder/home/$user:/bin/sh" >>passwd
    echo "$user:x:$uid:" >>group
    install -d -o "$uid" -g "$uid" "home/$user"
  done
  mkdir home/root
  echo "127.0.0.1 localhost head" >hosts
  for file in passwd group hosts; do mount --bind "$file" "/etc/$file"; done
}

write_configuration() {
  cat >slurm.conf <<CONF
ClusterName=twin
SlurmctldHost=head(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmdParameters=config_overrides
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MessageTimeout=100
SlurmdTimeout=0
BatchStartTimeout=600
UnkillableStepTimeout=600
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool/%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd-%n.pid
SlurmctldLogFile=$folder/log/slurmctld
SlurmdLogFile=$folder/log/slurmd-%n
CONF
  if [[ $accounting == yes ]]; then
    printf '%s\n' AccountingStorageType=accounting_storage/slurmdbd AccountingStorageHost=127.0.0.1 >>slurm.conf
  fi
  cp slurm.conf listing.conf
  echo NodeName=head >>listing.conf
  local line node gpu port=17000
  touch gres.conf
  while IFS= read -r line; do
    [[ $line =~ ^NodeName=([^ ]+)(.*) ]] || { echo "$line" && continue; }
    local names=${BASH_REMATCH[1]} rest=${BASH_REMATCH[2]}
    for node in $(SLURM_CONF=listing.conf scontrol show hostnames "$names"); do
      nodes+=("$node")
      mkdir "spool/$node"
      echo "NodeName=$node$rest NodeHostname=head NodeAddr=127.0.0.1 Port=$((++port))"
      [[ $rest =~ Gres=gpu:([a-z0-9]+):([0-9]+) ]] || continue
      for ((gpu = 0; gpu < BASH_REMATCH[2]; ++gpu)); do
        mknod -m 666 "dev/$node-$gpu" c 1 3
        echo "NodeName=$node Name=gpu Type=${BASH_REMATCH[1]} File=$folder/dev/$node-$gpu" >>gres.conf
      done
    done
  done <policy.conf >>slurm.conf
}

# `./inside COMMAND` runs a command on the cluster's clock. One faketime stays alive, and its variables share that clock.
set_up_clock() {
  local variables=""
  if ((speed > 1)); then
    faketime -m -f "+0 x$speed" sh -c 'env >clock.new && mv clock.new clock && exec sleep infinity' &
    patiently test -f clock
    variables=$(sed -n -E "s/^((FAKETIME|LD_PRELOAD)[^=]*)=(.*)/\1='\3'/p" clock | tr '\n' ' ')
    chmod 666 /dev/shm/*faketime*
  fi
  printf '#!/bin/sh\nexport SLURM_CONF=%s %s\ncd && exec "$@"\n' "'$folder/slurm.conf'" "$variables" >inside
  chmod 755 inside
}

start_accounting() {
  local -a options=(--no-defaults "--datadir=$folder/db" "--tmpdir=$folder/state" --user=root --innodb-log-file-size=16M
    --innodb-buffer-pool-size=64M --innodb-use-native-aio=0)
  # Without the system tables slurmdbd starts, but stores broken associations.
  mariadb-install-db "${options[@]}" --skip-test-db --force >log/install-db 2>&1
  mariadbd "${options[@]}" --skip-grant-tables --bind-address=127.0.0.1 "--socket=$folder/db.sock" >log/mariadbd 2>&1 &
  patiently mariadb-admin --no-defaults -S "$folder/db.sock" ping
  install -m 600 /dev/null slurmdbd.conf
  printf '%s\n' AuthType=auth/none DbdHost=head DbdAddr=127.0.0.1 SlurmUser=root MessageTimeout=100 \
    "PidFile=$folder/slurmdbd.pid" "LogFile=$folder/log/slurmdbd" StorageType=accounting_storage/mysql \
    StorageHost=127.0.0.1 StorageUser=root >slurmdbd.conf
  ./inside slurmdbd
  patiently ./inside sacctmgr -n show cluster
  ./inside sacctmgr -i add cluster twin >/dev/null
}

all_idle() { [[ $(./inside sinfo -h -N -o %T | sort -u) == idle ]]; }

cd "$folder"
umask 022
export HOME=$folder
# A fast clock multiplies every delay, so the daemons go before whatever else the machine is doing, if that is allowed.
renice -n -10 -p $$ >/dev/null 2>&1 || true
nodes=()
set_up_machine
write_configuration
set_up_clock
[[ $accounting == no ]] || start_accounting
./inside slurmctld -c
patiently ./inside scontrol ping
for node in "${nodes[@]}"; do ./inside slurmd -N "$node"; done
patiently all_idle
echo ready
# While it waits for this child, the shell reaps orphans. Without that, Slurm drains nodes with "Kill task failed".
cat >/dev/null
