# shellcheck shell=bash
# The two programs under comparison, their inputs, and the bookkeeping of conformance/run, which sets these:
: "${here:?}" "${mode:?}" "${backend:?}"

cuzk4j=${CUZK4J:-$here/../bin/cuzk4j}
target=${CARGO_TARGET_DIR:-$here/target}
reference=${REFERENCE:-$target/release/filecoin-reference}
cache=${REFERENCE_PARAMS:-$target/params}
passed=0
failed=0
daemon=

need() {
  command -v "$1" >/dev/null && return
  echo "conformance/run needs $1 on the PATH" >&2
  exit 1
}

prepare() {
  if [[ -z ${REFERENCE:-} ]]; then
    need cargo
    cargo build --release --locked --manifest-path "$here/Cargo.toml"
  fi
  "$cuzk4j" --version
  work=$(mktemp -d)
  export XDG_STATE_HOME=$work/state
  trap 'stop_daemon || true; rm -rf "$work"' EXIT
}

is_full() {
  [[ $mode == full ]]
}

# expect TITLE COMMAND...: counts the outcome, and shows the command's output only if it fails.
expect() {
  local title=$1 start=$SECONDS
  shift
  # In the background, because bash ignores "set -e" in anything whose status is being tested.
  "$@" >"$work/log" 2>&1 &
  if wait $!; then
    passed=$((passed + 1))
    echo "ok      $title ($((SECONDS - start)) s)"
  else
    failed=$((failed + 1))
    echo "FAILED  $title"
    tail -n 40 "$work/log" | cut -c 1-400 | sed 's/^/        /'
  fi
}

summarise() {
  echo "conformance: $passed passed, $failed failed"
  ((failed == 0))
}

# same_json FILE FILE: the first must not be empty.
same_json() {
  [[ -s $1 ]]
  diff <(jq --sort-keys . "$1") <(jq --sort-keys . "$2")
}

# request seal|sample KIND NUMBER [OPTION...]: prints the path of the reference's request, which is made once.
# The order differs from the one behind vectors/, so these are not the sectors that the unit tests know.
request() {
  local name=$*
  local path=$work/${name// /_}.json
  if [[ ! -s $path ]]; then
    "$reference" "$@" --seed 11 --miner 2345678 --sector 90210 >"$path"
  fi
  echo "$path"
}

our_parameters() {
  [[ -e $work/$1.done ]] || "$cuzk4j" setup "$1" --params "$work/params" --backend "$backend"
  touch "$work/$1.done"
}

# Bellperson's set-up is slow, so its files stay between runs. It refuses to replace one.
reference_parameters() {
  local output
  output=$("$reference" setup "$1" --params "$cache" 2>&1) || [[ $output == *".params exists"* ]] || {
    echo "$output"
    return 1
  }
}

# start_daemon LISTEN: sets $address from the ready line.
start_daemon() {
  : >"$work/empty.toml"
  : >"$work/daemon.log"
  "$cuzk4j" serve -c "$work/empty.toml" -l "$1" --params "$work/params" --test-params --backend "$backend" \
    >>"$work/daemon.log" 2>&1 &
  daemon=$!
  for _ in {1..600}; do
    address=$(sed -n 's/.*cuzk-daemon ready, serving on \([^ ,]*\).*/\1/p' "$work/daemon.log")
    [[ -z $address ]] || return 0
    kill -0 "$daemon" 2>/dev/null || break
    sleep 0.5
  done
  cat "$work/daemon.log" >&2
  echo "the daemon did not get ready" >&2
  return 1
}

stop_daemon() {
  [[ -n $daemon ]] || return 0
  local process=$daemon
  daemon=
  kill "$process"
  wait "$process"
}
