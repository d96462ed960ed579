#!/usr/bin/env bash
# Runs scripts/slurm.sh on a real one-node Slurm that listens on the loopback address only.
set -euo pipefail
PATH=$PATH:/usr/sbin
script=$(realpath "$(dirname "$0")/../scripts/slurm.sh")
program=$(realpath "${ANSMITH:-target/release/ansmith}")
home=$(mktemp -d)
chmod 755 "$home"
cd "$home"

stop() {
  status=$?
  ((status == 0)) || tail -n 20 ./*.log work*/rounds/*/*.log >&2 || true
  scancel --me 2>/dev/null || true
  for daemon in slurmd slurmctld munged; do
    [[ ! -s $home/$daemon.pid ]] || kill "$(<"$home/$daemon.pid")" 2>/dev/null || true
  done
  sleep 1
  rm -rf "$home"
}
trap stop EXIT

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# Waits up to two minutes for a command to succeed.
await() {
  for _ in {1..600}; do
    if "$@"; then return; fi
    sleep 0.2
  done
  fail "still waiting for: $*"
}

host=$(hostname -s)
port=$((20000 + RANDOM % 10000))
mkdir state spool
(umask 077 && head -c 128 /dev/urandom >munge.key)
export SLURM_CONF=$home/slurm.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$home/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmctldLogFile=$home/slurmctld.log
SlurmdLogFile=$home/slurmd.log
NodeName=$host NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=ALL Default=YES State=UP
END
munged --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munged.pid" --log-file="$home/munged.log" --seed-file="$home/munge.seed"
slurmctld
slurmd
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
has_ended() { [[ -z $(squeue --noheader --jobs="$1" 2>/dev/null) ]]; }
await node_is_idle

mkdir "work [1]"
cd "work [1]"
"$program" gen disparity hamlets -o in/map.in
printf 'task = "disparity"\ninputs = "in/*.in"\noutputs = "out"\n' >job.toml
objective() { "$program" grade disparity in/map.in "$1" --json | sed -n 's/.*"objective": \(.*\),/\1/p'; }

echo "round 1: one element fails, one is ended by the scheduler, one finishes"
cat >flaky <<END
#!/bin/sh
[ "\${SLURM_ARRAY_TASK_ID-}" != 1 ] || exit 9
exec "$program" "\$@"
END
chmod +x flaky
merge=$(ANSMITH=./flaky "$script" job.toml 3 6s)
has_saved() { compgen -G 'rounds/*/element-2/map.out' >/dev/null; }
await has_saved
scancel "$(squeue --noheader --states=RUNNING --format=%F | head -n 1)_2"
await has_ended "$merge"
first=(rounds/*)
[[ ! -e ${first[0]}/element-1 ]] || fail "element 1 should have failed"
grep -q CANCELLED "${first[0]}/element-2.log" || fail "element 2 should have been ended"
grep -q "taken from element-" "${first[0]}/merge.log" || fail "the merge names no source"
best=$(for answer in rounds/*/element-*/map.out; do objective "$answer"; done | sort -g | head -n 1)
[[ -n $best && $(objective out/map.out) == "$best" ]] || fail "the merged answer is not the best"
seeds=$(grep -oh '"seed":[0-9]*' rounds/*/element-*/.ansmith/map.json | sort -u | wc -l)
((seeds == 2)) || fail "the elements share a seed"

echo "round 2: every element starts from the merged answer"
merge=$(ANSMITH=$program ROUNDS=second "$script" job.toml 2 100ms)
await has_ended "$merge"
for element in second/*/element-{1,2}; do
  grep -q '"method":"merged from' "$element/.ansmith/map.json" || fail "$element started afresh"
done
worst=$({ objective out/map.out && echo "$best"; } | sort -g | tail -n 1)
[[ $worst == "$best" ]] || fail "the second round lost ground"

if ANSMITH=$program "$script" job.toml 2 soon 2>/dev/null; then fail "a bad time was submitted"; fi
cd "$home"
echo "the cluster test passed"
