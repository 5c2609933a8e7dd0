#!/usr/bin/env bash
# Starts a one-node Slurm of its own on loopback, checks that a benchmark through it equals one on threads, and stops it.
# Needs root, `make install`, and Debian's slurmctld, slurmd, slurm-client, munge, r-cran-batchtools and
# r-bioc-biocparallel.
set -euo pipefail
cd "$(dirname "$0")/.."
export R_LIBS=${R_LIBS:-$PWD/build/library}
work=$(mktemp -d)
daemons=()
stop() {
  if [ ${#daemons[@]} -gt 0 ]; then
    kill "${daemons[@]}" || true
    wait
  fi
  rm -rf "$work"
}
trap stop EXIT
chmod 755 "$work"
mkdir "$work/state" "$work/spool"
read -r controller_port node_port < <(Rscript -e 'cat(parallelly::freePort(20000:29999), parallelly::freePort(30000:32000), "\n")')

# With NoInAddrAny and NoCtldInAddrAny, the daemons listen on the address of the host's name, so they run in a
# namespace in which that name is localhost.
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=tfgatenet
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$controller_port
SlurmdPort=$node_port
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile "$work/munge.key"
munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" --pid-file "$work/munge.pid" \
  --seed-file "$work/munge.seed" 2>"$work/munged.log" &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  unshare --uts sh -c "hostname localhost && exec $daemon -D" >"$work/$daemon.log" 2>&1 &
  daemons+=($!)
done
for _ in $(seq 15); do
  state=$(timeout 2 sinfo --noheader --format %t 2>/dev/null || true)
  [ "$state" = idle ] && break
  sleep 1
done
if [ "$state" != idle ]; then
  tail "$work"/*.log
  exit 1
fi
listening=$(ss -Hltn "( sport = :$controller_port or sport = :$node_port )" | awk '{print $4}')
echo "Listening on:" "$listening"
if grep -qv '^127\.0\.0\.1:' <<<"$listening"; then
  echo "Slurm is not bound to loopback." >&2
  exit 1
fi

Rscript tools/test-slurm.R "$work"
echo "Slurm completed $(scontrol show jobs | grep -c JobState=COMPLETED) jobs."
