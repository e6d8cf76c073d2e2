# shellcheck shell=bash
# The rules under which the docs' commands run. A command that has no rule here runs as it is written.
# run_docs.py sets SKIPS, a file for the reasons.
root=$(dirname "${BASH_SOURCE[0]}")/../..
# shellcheck source=tests/support/open_mpi.sh
source "$root/tests/support/open_mpi.sh"

skip() { echo "$1" >>"$SKIPS"; }

parse_only() {
  skip "$1; options checked"
  command sixma --parse-only "${@:2}"
}

# A command named in a sentence or a table may leave out what is required.
mentioned() {
  local message
  message=$(parse_only "named in the text" "${@:2}" 2>&1) || [[ $message == *" is required"* ]] ||
    { echo "$message" >&2 && false; }
}

sixma() {
  case " $* " in
    *" --device cuda"* | *" --scorer fused "*) parse_only "needs a GPU" "$@" ;;
    *".h5 "*) parse_only "needs the authors' model" "$@" ;;
    " serve "*"--host "*) parse_only "would open a port to other machines" "$@" ;;
    " serve "*) serve "$@" ;;
    *) command sixma "$@" ;;
  esac
}
build/sixma() { sixma "$@"; }

# A server runs until its page ends, on a free port. curl reaches the page's first, whatever its URL says.
serve() {
  local url words=()
  command sixma --parse-only "$@"
  while (($# > 0)); do
    if [[ $1 == --port ]]; then shift; else words+=("$1"); fi
    shift
  done
  read -r url < <(exec sixma "${words[@]}" --port 0)
  first_server=${first_server:-$(cut -d / -f 3 <<<"$url")}
}

curl() {
  if [[ $* != *localhost:* && $* != *127.0.0.1:* ]]; then skip "needs the network" && return; fi
  command curl --silent --show-error --fail-with-body --noproxy '*' --connect-to "::${first_server:?}" "$@"
}

# Slurm's commands start the same work here, one task after another.
srun() {
  while [[ $1 == -* || $1 == [0-9]* ]]; do shift; done
  "$@"
}
sbatch() {
  local tasks=0
  if [[ $* != *--wrap* ]]; then skip "needs Slurm" && return; fi
  if [[ $* =~ --array.0-([0-9]+) ]]; then tasks=${BASH_REMATCH[1]}; fi
  # shellcheck disable=SC2034  # The wrapped command reads it.
  for SLURM_ARRAY_TASK_ID in $(seq 0 "$tasks"); do eval "${*: -1}" >&2 || return; done
  echo 1
}
scontrol() { skip "needs Slurm"; }
module() { skip "needs a cluster's modules"; }

for name in make cpack ctest git tar; do eval "$name() { skip 'builds or unpacks sixma, as .ci/install does'; }"; done
for name in sudo apt apt-get micromamba conda pip; do eval "$name() { skip 'installs packages'; }"; done
build/sixma_bench() { skip "is a benchmark"; }
python3() { if [[ $1 == bench/* ]]; then skip "is a benchmark"; else command python3 "$@"; fi; }
python() { python3 "$@"; }
for name in nsys ncu compute-sanitizer; do eval "$name() { skip 'needs a GPU'; }"; done
for name in $(cd "$root" && echo .ci/*) build/test_{data,engine,model,apps,cuda}; do
  eval "$name() { skip 'is a check of its own'; }"
done
bench/fetch-data() { skip "downloads data, for which generated files stand in"; }
cmake() {
  if [[ $* == *example* ]]; then command cmake "$@"; else skip "builds or unpacks sixma, as .ci/install does"; fi
}
