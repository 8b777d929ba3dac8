#!/usr/bin/env bash
# Runs a command with a one-node Slurm on loopback, which this script starts and stops.
# It runs in namespaces of its own, so it has no network and changes nothing on the machine.
set -euo pipefail
if [ "${1:-}" != --inside ]; then
  exec unshare --net --mount --pid --fork --kill-child --mount-proc "$0" --inside "$@"
fi
shift
state=$(mktemp -d)
trap 'scontrol shutdown 2>/dev/null || true; sleep 1; rm -rf "$state"' EXIT
chmod 755 "$state"
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, getaddrinfo finds no IPv4
# The executor drops SLURM_CONF before its inner srun, so the file must be in its usual place.
mount -t tmpfs tmpfs /etc/slurm
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
AccountingStorageType=accounting_storage/none
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
MinJobAge=600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=64000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
mungekey --create --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" --log-file "$state/munge.log"
slurmctld
slurmd -N localhost
for _ in $(seq 30); do sinfo --noheader --states idle | grep -q idle && break || sleep 1; done
"$@"
