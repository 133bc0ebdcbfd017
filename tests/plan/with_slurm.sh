#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own, which listens on loopback only and is stopped afterwards.
# Exits with 77 where Slurm cannot be had.
set -euo pipefail
PATH=$PATH:/usr/sbin
command -v slurmctld slurmd munged sbatch >/dev/null || exit 77

# Slurm can bind only to the address of its host's name, so it gets a namespace in which that name is localhost.
if [ "$(hostname)" != localhost ]; then
  private=(unshare --uts)
  [ "$(id -u)" = 0 ] || private+=(--map-root-user)
  "${private[@]}" true 2>/dev/null || exit 77
  exec "${private[@]}" bash -c 'hostname localhost && exec "$@"' - "$0" "$@"
fi

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$state"' EXIT
port=$((20000 + $$ % 5000 * 2))
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MaxArraySize=3
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
END

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --foreground --force --socket="$state/munge.socket" --key-file="$state/munge.key" \
  --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" 2>"$state/munge.log" &
daemons+=($!)
for _ in $(seq 100); do [ -S "$state/munge.socket" ] || sleep 0.1; done
for daemon in slurmctld slurmd; do
  $daemon -D >"$state/$daemon.log" 2>&1 &
  daemons+=($!)
done
for _ in $(seq 100); do
  if [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 0.2
done
cat "$state"/*.log >&2
exit 1
