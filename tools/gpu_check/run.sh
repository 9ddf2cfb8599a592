#!/bin/bash
# Usage: run.sh [--emulated] [RESULTS_FOLDER]
# Checks isograd on this machine's first GPU in under eight minutes, and ends with "N passed, N failed".
# It needs NVIDIA's driver and NVRTC, and no network. PYTHON names a Python that has PyTorch; the default is python3.
# --emulated tries the check itself, briefly, on a machine with no GPU.
set -uo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
python=${PYTHON:-python3}
[[ $python != */* ]] || python=$(realpath --no-symlinks -- "$python")
export LC_ALL=C PYTHONUNBUFFERED=1

backend=cuda fuzz_length=(--seconds 25) workers=$(nproc) patience=1 emulated=()
((workers <= 8)) || workers=8
if [[ ${1:-} == --emulated ]]; then
  backend=cuda-emulated fuzz_length=(--count 3) patience=20 emulated=(--emulated)
  export ISOGRAD_EMULATED_GPU=1
  shift
fi
[[ $# -le 1 && ${1:-} != -* ]] || { echo "usage: $0 [--emulated] [RESULTS_FOLDER]" >&2 && exit 2; }

# Every step writes straight to a file in the results' folder, so a run that is killed loses nothing.
mkdir -p -- "${1:-gpu_check_results}" && results=$(readlink -f -- "${1:-gpu_check_results}") || exit
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
# Empty caches, so that every kernel is compiled here.
export XDG_CACHE_HOME=$work TORCHINDUCTOR_CACHE_DIR=$work/inductor
passed=0
failed=0

say() { echo "$*" | tee -a "$results/summary.txt"; }

# within SECONDS COMMAND...
# A kernel that hangs must not hang the check. The limits of all steps add up to under eight minutes.
within() {
  timeout --kill-after 1 "$(($1 * patience))" "${@:2}"
  local status=$?
  ((status != 124 && status != 137)) || echo "It did not end within $(($1 * patience)) s: ${*:2}" >&2
  return "$status"
}

# program SECONDS NAME ARGUMENT...
# Runs one of the folder's programs. Its libraries stay out of PyTorch's way.
program() { LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} within "$1" "${@:2}"; }

# step NAME LOG COMMAND...
step() {
  local name=$1 log=$results/$2 start=$SECONDS verdict=passed
  shift 2
  echo "== $name, $(date -u '+%F %T')" >>"$log"
  if "$@" >>"$log" 2>&1; then passed=$((passed + 1)); else failed=$((failed + 1)) verdict=FAILED; fi
  say "$name: $verdict in $((SECONDS - start)) s"
  [[ $verdict == passed ]] || { tail -n 20 "$log" && false; }
}

finish() {
  [[ ! -f $results/figures.txt ]] || cat "$results/figures.txt"
  say "$passed passed, $failed failed"
  ((failed == 0))
}

# PyTorch's own NVRTC and cuBLAS serve where the toolkit lacks them.
find_toolkit() {
  local site library
  while read -r site; do
    for library in "$site"/*/lib; do
      [[ ! -d $library ]] || export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$library
    done
  done < <("$python" -c 'import nvidia; print(*nvidia.__path__, sep="\n")')
}

# isograd's message says what is missing: the driver, a device or NVRTC.
find_gpu() {
  echo "CUDA_VISIBLE_DEVICES=${CUDA_VISIBLE_DEVICES-(unset)}"
  within 5 nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv
  program 15 "$here/isograd" run "$here/samples/aot_mutate_primal" --backend "$backend" >/dev/null
}

# check_sample FOLDER
check_sample() {
  local name=${1##*/}
  "$here/isograd" run "$1" --backend "$backend" | awk -v name="$name" '{ print name, $1, $NF }' |
    diff - <(grep "^$name " "$here/samples/digests.txt")
}

check_samples() {
  export here backend
  export -f check_sample
  # shellcheck disable=SC2016 # The inner shell expands it.
  find "$here/samples/" -mindepth 1 -maxdepth 1 -type d -print0 |
    program 45 xargs -0 -n 1 -P "$workers" bash -c 'check_sample "$1"' bash
}

# Unpacking the wheels is enough, and needs no pip.
find_pytorch() {
  local wheel
  for wheel in "$here"/wheels/*.whl; do "$python" -m zipfile -e "$wheel" "$work/site" || return; done
  export PYTHONPATH=$work/site:$here/python${PYTHONPATH:+:$PYTHONPATH}
  within 20 "$python" -c '
import sys, torch, isograd
print("PyTorch", torch.__version__, "with CUDA", torch.version.cuda)
if not sys.argv[1:]:
    torch.cuda.init()  # Its error says why PyTorch has no GPU.
' "${emulated[@]}"
}

# Waits for the jobs with these ids, and fails if any has.
all_of() {
  local id status=0
  for id; do wait "$id" || status=1; done
  return "$status"
}

# Each worker has a new seed, which its log starts with. The failed cases become one file when all have ended.
fuzz() {
  local worker ids=() status=0 levels=(both both both integer both both language both)
  for ((worker = 0; worker < workers; ++worker)); do
    program 40 "$here/fuzz" --backend "$backend" "${fuzz_length[@]}" ${emulated:+--seed "$worker"} --max-failures 1 \
      --level "${levels[worker]}" --output "$results/fuzz_failures" &
    ids+=($!)
  done
  all_of "${ids[@]}" || status=1
  if [[ -d $results/fuzz_failures ]]; then
    tar -C "$results" -rf "$results/fuzz_failures.tar" --remove-files fuzz_failures
  fi
  return "$status"
}

sanitize() {
  local tool sample ids=()
  for tool in memcheck racecheck synccheck; do
    for sample in aot_gpt_block aot_resnet_block; do
      program 30 "$sanitizer" --tool "$tool" --error-exitcode 1 --prefix "$tool of $sample:" \
        "$here/isograd" run "$here/samples/$sample" --backend cuda >"$work/$tool.$sample" 2>&1 ||
        { tail -n 40 "$work/$tool.$sample" && false; } &
      ids+=($!)
    done
  done
  all_of "${ids[@]}"
}

say "== isograd's GPU check, $(date -u '+%F %T')"
find_toolkit 2>/dev/null
step 'finding a GPU' kernels.log find_gpu || { finish || exit; }
step 'samples against their digests' kernels.log check_samples

has_pytorch=
if [[ ! -d $here/wheels ]]; then
  say 'PyTorch: skipped, as only tools/gpu_check/build.sh puts the wheel in the folder'
elif step 'finding PyTorch' pytorch.log find_pytorch; then
  has_pytorch=1
  step "training against the CPU's digest" figures.txt within 60 "$python" "$here/python/training.py" digest "${emulated[@]}"
  step 'PyTorch tests' pytorch.log within 130 "$python" -m pytest --verbose --disable-warnings --tb short \
    -p no:cacheprovider -p no:logging -p report_at_once -o faulthandler_timeout=$((30 * patience)) --rootdir "$here/python" "$here/python/test_gpu.py"
fi

step fuzzing fuzz.log fuzz
step 'kernels against cuBLAS and a copy' figures.txt program 45 "$here/benchmark" "${emulated[@]}"
if [[ $has_pytorch ]]; then
  step 'training against Inductor' figures.txt within 80 "$python" "$here/python/training.py" speed "${emulated[@]}"
fi
sanitizer=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v compute-sanitizer)
if [[ $backend == cuda && -n $sanitizer ]]; then
  step compute-sanitizer kernels.log sanitize
else
  say 'compute-sanitizer: skipped, as it is not installed or there is no GPU'
fi
finish
