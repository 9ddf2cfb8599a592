#!/bin/bash
# Usage: train_characters_test.sh PROGRAM TEXT
# The loss must fall, and neither the threads, the instruction set, the back end nor the engine may change the weights.
set -euo pipefail
program=$1 text=$2

fail() { echo "$*" >&2 && exit 1; }
weights() { "$program" "$text" --sample 0 "$@" | grep '^weights: '; }

# same EXPECTED OPTION...
same() {
  local found
  found=$(weights "${@:2}")
  [[ $found == "$1" ]] || fail "with ${*:2} the digest is '$found', not '$1'"
}

log=$("$program" "$text" --steps 100 --threads 1)
echo "$log"
awk '/^step/ { if (!first) first = $NF; last = $NF } END { exit !(first > 4 && last < 2.8) }' <<<"$log" ||
  fail "the loss did not fall from above 4 to below 2.8"

expected=$(weights --steps 10 --threads 1)
isas=(avx2)
if [[ $HOSTTYPE == aarch64 ]]; then isas=(neon); fi
if grep -qw avx512vl /proc/cpuinfo; then isas+=(avx512); fi
for isa in "${isas[@]}"; do
  for threads in 1 2 3 7; do same "$expected" --steps 10 --isa "$isa" --threads "$threads"; done
done
same "$expected" --steps 10 --eager
[[ $(weights --steps 10 --seed 1) != "$expected" ]] || fail "the digest does not depend on the seed"

same "$(weights --steps 2 --batch 1)" --steps 2 --batch 1 --backend interpreter
