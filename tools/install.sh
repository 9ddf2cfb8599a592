# shellcheck shell=bash
# Installs what is missing, and says so. Sourced by tools/bazel and tools/lint; prints to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/isograd

say() { echo "isograd: $*" >&2; }
has() { command -v "$1" >/dev/null; }

as_root() {
  if [[ $(id -u) == 0 ]]; then
    "$@"
  elif ! has sudo; then
    return 1
  elif [[ -t 2 ]]; then
    sudo "$@"
  else
    sudo -n "$@" # Nobody would see the prompt for a password.
  fi
}

# need_packages DEBIAN_PACKAGE...
need_packages() {
  has dpkg-query || return 0 # On another system, the build names what it lacks.
  local installed package missing=()
  installed=$(dpkg-query --show --showformat='<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *"<$package installed>"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing Debian packages: ${missing[*]}"
  local install=(apt-get install -y --no-install-recommends "${missing[@]}")
  # One unreachable source fails the update, yet the others may have every package.
  as_root apt-get update -qq >&2 </dev/null || true
  as_root env DEBIAN_FRONTEND=noninteractive "${install[@]}" >&2 </dev/null && return
  say "cannot install them. Run this with an administrator's rights, then try again:"
  echo "  sudo sh -c 'apt-get update && ${install[*]}'" >&2
  exit 1
}

library_packages() { grep -oP '(?<=")[a-z0-9.+-]+-dev(?=")' "$root/third_party/deps.bzl"; }

# The compiler, pkg-config, Bazel's rules, and the libraries that third_party/deps.bzl names.
need_build_packages() {
  local libraries
  mapfile -t libraries < <(library_packages)
  need_packages g++ pkgconf bazel-rules-cc bazel-skylib "${libraries[@]}"
}

# once DIRECTORY MARKER COMMAND...
# Runs a command that fills the directory and makes the marker file last, unless the marker is there. What an
# interrupted run left behind is removed first, and a second caller waits for the first.
once() {
  local directory=$1 marker=$1/$2
  shift 2
  [[ -f $marker ]] && return
  mkdir -p "$(dirname "$directory")"
  (
    flock 9
    [[ -f $marker ]] && exit
    rm -rf "$directory"
    "$@" >&2 </dev/null
  ) 9>"$directory.lock"
}

# apt gets lists of its own, so that the system gains no second architecture.
unpack_aarch64_libraries() {
  local directory=$1 libraries package
  say "unpacking Debian's AArch64 libraries in $directory"
  mkdir -p "$directory/apt/lists/partial"
  cd "$directory/apt" || exit
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
    -o Acquire::Languages=none -o "Dir::State::Lists=$PWD/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$PWD")
  mapfile -t libraries < <(library_packages)
  "${apt[@]}" update || true
  # With the packages that those depend on for a part of their files.
  "${apt[@]}" download "${libraries[@]}" libgmp-dev libgtest-dev \
    '?version(.) ?name(^libpython3\..*-dev$)' '?version(.) ?name(^libbenchmark[0-9])'
  for package in *.deb; do dpkg-deb --extract "$package" "$directory"; done
  cd "$directory" || exit
  rm -r apt
  touch complete
}

# Sets `aarch64_options` to what Bazel needs to find the libraries. The host's headers serve, but for the few that
# differ between processors.
need_aarch64_tools() {
  local directory=$cache/aarch64
  need_packages g++-aarch64-linux-gnu qemu-user
  once "$directory" complete unpack_aarch64_libraries "$directory"
  # shellcheck disable=SC2034 # For the caller.
  aarch64_options=("--linkopt=-L$directory/usr/lib/aarch64-linux-gnu"
    --copt=-idirafter"$directory"/usr/include{,/aarch64-linux-gnu})
}

create_python_environment() {
  local directory=$1
  shift
  need_packages python3-venv ca-certificates
  say "installing $* from PyPI in $directory"
  python3 -m venv "$directory"
  "$directory/bin/pip" install --quiet "$@"
  touch "$directory/complete"
}

# need_python_environment DIRECTORY REQUIREMENT...
need_python_environment() { once "$1" complete create_python_environment "$@"; }

# Sets CUDA_HOME to a folder with NVRTC 13 and CUDA's headers, which the tests of cuda/ need.
need_nvrtc() {
  export CUDA_HOME=${CUDA_HOME:-/usr/local/cuda}
  [[ -f $CUDA_HOME/include/cuda.h && -f $CUDA_HOME/include/nvrtc.h && -f $CUDA_HOME/lib64/libnvrtc.so.13 ]] && return
  need_python_environment "$cache/nvrtc-13.0" nvidia-cuda-nvrtc==13.0.88 nvidia-cuda-runtime==13.0.96
  CUDA_HOME=$(echo "$cache"/nvrtc-13.0/lib/python*/site-packages/nvidia/cu13)
}

# create_conda_environment DIRECTORY SPECIFICATION...
create_conda_environment() {
  local directory=$1
  shift
  say "installing $* from conda-forge in $directory"
  if has micromamba; then
    micromamba create --yes --quiet --prefix "$directory" --channel conda-forge "$@" && return
  else
    # Debian has no conda client, but PyPI has conda's own installer library.
    need_python_environment "$cache/rattler" py-rattler
    "$cache/rattler/bin/python" "$root/tools/conda_install.py" "$directory" "$@" && return
  fi
  say "cannot install $*. Put your own on the PATH, or try again when conda-forge can be reached."
  exit 1
}
