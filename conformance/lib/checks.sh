# shellcheck shell=bash
# The checks of conformance/run. Each check_NAME lists its cases; the functions after it decide one case.
# shellcheck disable=SC2154 # harness.sh sets the variables.

kinds=(winning wpost porep snap)
sizes=(2k 8m 512m 32g 64g)

# The registered proof that Curio uses for each kind at 2 KiB. The larger sizes follow it in order.
declare -A first_proof=([winning]=0 [wpost]=10 [porep]=5 [snap]=0)

check_digests() {
  expect "the table of official files equals the library's parameters.json" table_is_the_librarys
}

table_is_the_librarys() {
  local manifest
  manifest=$(cargo metadata --locked --format-version 1 --manifest-path "$here/Cargo.toml" \
    --filter-platform "$(rustc --print host-tuple)" |
    jq --raw-output '.packages[] | select(.name == "storage-proofs-core").manifest_path')
  # The Poseidon variant of SnapDeals has files, but no registered proof.
  jq --raw-output 'to_entries[] | select(.key | contains("update-poseidon") | not)
    | "\(.value.digest) \(.value.cid) \(.key)"' "${manifest%/*}/parameters.json" >"$work/table"
  diff <(sort "$work/table") <(grep -v '^#' "$here/../filecoin/src/main/resources/cuzk4j/filecoin/params/parameters.txt" | sort)
}

check_circuits() {
  local kind size
  for kind in "${kinds[@]}"; do
    expect "circuit $kind-2k: the reference still gives its vector" circuit_is_the_vector "$reference" "$kind-2k"
    for size in "${sizes[@]}"; do
      expect "circuit $kind-$size" circuit_is_the_vector "$cuzk4j" "$kind-$size"
    done
  done
}

circuit_is_the_vector() {
  "$1" circuit "$2" >"$work/found"
  jq --arg id "$2" 'select(.circuit == $id)' "$here/vectors/circuits.jsonl" >"$work/expected"
  same_json "$work/expected" "$work/found"
}

check_witnesses() {
  witness_case 0 seal winning 0
  witness_case 0 seal wpost 10 --sectors 2
  witness_case 0 seal porep 5
  witness_case 0 seal snap 0
  witness_case 0 seal porep 5 --filled 0
  witness_case 0 seal snap 0 --filled 40
  witness_case 0 sample winning 3
  pinned_witness_case sample porep 8
  pinned_witness_case sample snap 3
  pinned_witness_case sample wpost 13 --sectors 2000
  is_full || return 0
  witness_case 0 seal porep 6
  witness_case 3 seal snap 1
  witness_case 2 sample porep 9
  witness_case 9 sample snap 4
  witness_case 0 sample wpost 14 --sectors 100
}

witness_case() {
  expect "witness of partition $1 of ${*:2}" witnesses_are_equal "$@"
}

witnesses_are_equal() {
  local path
  path=$(request "${@:2}")
  "$reference" witness "$path" --partition "$1" >"$work/expected"
  "$cuzk4j" witness "$path" --partition "$1" >"$work/found"
  same_json "$work/expected" "$work/found"
}

# The reference needs minutes for a full-size witness, so vectors/ keeps its answers.
pinned_witness_case() {
  expect "full-size witness of $*" witness_is_the_vector "$@"
}

witness_is_the_vector() {
  local path
  path=$(request "$@")
  jq --arg order "$*" 'select(.order == $order) | del(.order)' "$here/vectors/sample-witnesses.jsonl" >"$work/expected"
  "$cuzk4j" witness "$path" --partition "$(jq .partition "$work/expected")" >"$work/found"
  same_json "$work/expected" "$work/found"
}

check_samples() {
  local kind size
  for kind in "${kinds[@]}"; do
    for size in "${!sizes[@]}"; do
      if is_full || [[ ${sizes[size]} == 2k || ${sizes[size]} == 32g ]]; then
        expect "the reference accepts our sample of $kind-${sizes[size]}" \
          sample_is_valid "$kind" $((${first_proof[$kind]} + size))
      fi
    done
  done
}

sample_is_valid() {
  local options=(--filled 50)
  [[ $1 != wpost ]] || options=(--sectors 2)
  "$cuzk4j" sample "$1" "$2" "${options[@]}" >"$work/sample.json"
  "$reference" check "$work/sample.json"
}

check_files() {
  files_cases wpost-2k seal wpost 10 --sectors 2
  files_cases winning-2k seal winning 0
  is_full || return 0
  files_cases porep-2k seal porep 5
  expect "snap-2k: equal unblinded proofs from our files" from_our_files snap-2k seal snap 0
}

files_cases() {
  expect "$1: equal unblinded proofs from bellperson's files" from_reference_files "$@"
  expect "$1: equal unblinded proofs from our files" from_our_files "$@"
}

from_reference_files() {
  reference_parameters "$1"
  proofs_are_equal "$cache" "${@:2}"
}

from_our_files() {
  our_parameters "$1"
  proofs_are_equal "$work/params" "${@:2}"
}

proofs_are_equal() {
  local params=(--params "$1") path
  path=$(request "${@:2}")
  rm -f "$work"/*.proof
  "$reference" prove "$path" "$work/reference.proof" "${params[@]}" --unblinded
  "$cuzk4j" prove "$path" "$work/our.proof" "${params[@]}" --unblinded --test-params --backend "$backend"
  cmp "$work/reference.proof" "$work/our.proof"
  "$reference" verify "$path" "$work/our.proof" "${params[@]}"
  "$cuzk4j" verify "$path" "$work/reference.proof" "${params[@]}" --test-params
}

# Deriving PoRep's or SnapDeals' key takes a CPU hours, so there it comes from our seed.
check_prepared() {
  local files=reference
  prepared_case reference wpost-2k seal wpost 10 --sectors 2
  is_full || return 0
  prepared_case reference winning-2k seal winning 0
  [[ $backend == cuda ]] || files=our
  prepared_case "$files" porep-2k seal porep 5
  prepared_case "$files" snap-2k seal snap 0
}

prepared_case() {
  expect "$2: the reference's unblinded proof, from a key prepared from ${1/reference/bellperson\'s} files" \
    prepared_proof_is_equal "$@"
}

prepared_proof_is_equal() {
  local params=(--params "$cache") seed=() path
  local ours=(--test-params --backend "$backend" --set "srs.prepared_dir=$work/prepared")
  "$1_parameters" "$2"
  if [[ $1 == our ]]; then
    params=(--params "$work/params")
    seed=(--seed 0)
  fi
  path=$(request "${@:3}")
  rm -rf "$work"/*.proof "$work/prepared"
  "$cuzk4j" prepare "$2" "${params[@]}" "${ours[@]}" "${seed[@]}"
  "$cuzk4j" prove "$path" "$work/our.proof" "${params[@]}" "${ours[@]}" --unblinded 2>&1 | tee "$work/prove.log"
  grep -q 'prepared key' "$work/prove.log"
  if grep -q 'passed over' "$work/prove.log"; then return 1; fi
  "$reference" prove "$path" "$work/reference.proof" "${params[@]}" --unblinded
  cmp "$work/reference.proof" "$work/our.proof"
}

# Every key comes from our seed. A CPU takes minutes for each at 2 KiB, and cannot hold those of 32 GiB.
check_formats() {
  local kind
  is_full || return 0
  for kind in porep snap; do
    expect "$kind-2k, sealed empty, part filled and full: equal unblinded proofs from all key formats" \
      formats_agree "$kind-2k" seal "$kind" "${first_proof[$kind]}" 0 40 100
    [[ $backend == cuda ]] || continue
    expect "$kind-32g, half filled: equal unblinded proofs from all key formats" \
      formats_agree "$kind-32g" sample "$kind" $((${first_proof[$kind]} + 3)) 50
  done
}

# formats_agree ID seal|sample KIND NUMBER PERCENT...
formats_agree() {
  local filled key note i kept=$work/formats-$1 requests=()
  for filled in "${@:5}"; do
    requests+=("$(request "${@:2:3}" --filled "$filled")")
  done
  for key in --plain-key --seed-format=1 --seed-format=2; do
    "$cuzk4j" bench "${requests[@]}" -n "${#requests[@]}" -j 1 --warmup 0 --unblinded --keep "$kept$key" \
      --test-params --seed 0 --backend "$backend" "$key" | tee "$work/bench.log"
    if [[ $key == --plain-key ]]; then note='key +plain'; else note="key format +${key#*=}"; fi
    grep -Eq "^ *$note\$" "$work/bench.log"
    for i in "${!requests[@]}"; do
      cmp "$kept--plain-key/$1-$i".*.proof "$kept$key/$1-$i".*.proof
    done
  done
  for i in "${!requests[@]}"; do
    "$reference" verify "${requests[i]}" "$kept$key/$1-$i".*.proof --params "$kept$key"
  done
}

check_daemon() {
  local id ids=(winning-2k wpost-2k porep-2k snap-2k)
  if is_full; then ids+=(porep-8m); fi
  for id in "${ids[@]}"; do
    expect "set-up of $id" our_parameters "$id"
  done

  start_daemon 127.0.0.1:0
  served_cases
  is_full || served "seal porep 5"
  local path
  for path in "$here"/vectors/requests/*-{from-curio,zero-data}.json; do
    expect "${path##*/} passes the chain's verifier" file_proved_by_daemon "$path"
  done
  stop_daemon

  start_daemon "unix://$work/cuzk.sock"
  served_cases
  is_full || served "seal porep 10" in_sorted_key_order
  is_full || served "seal snap 0"
  stop_daemon
}

# The cases for both transports. The small run adds each of its slow ones to only one.
served_cases() {
  served "seal winning 0"
  served "seal wpost 5"
  served "seal wpost 10 --sectors 2"
  is_full || return 0
  served "seal snap 0"
  served "seal porep 0"
  served "seal porep 5"
  served "seal porep 6"
  served "seal porep 10"
  served "seal porep 5" in_sorted_key_order
}

served() {
  expect "$1${2:+ ${2//_/ }}, proved over ${address%%[:/]*}, passes the chain's verifier" proved_by_daemon "$@"
}

# proved_by_daemon ORDER [FILTER]
proved_by_daemon() {
  local order
  read -ra order <<<"$1"
  file_proved_by_daemon "$(request "${order[@]}")" "${2:-}"
}

# file_proved_by_daemon REQUEST [FILTER]
file_proved_by_daemon() {
  local path=$1
  "${2:-cat}" <"$path" | jq '{submit: .}' |
    grpcurl -plaintext -max-time 1800 -import-path "$here/../client/src/main/proto" -proto cuzk/v1/proving.proto \
      -d @ "$address" cuzk.v1.ProvingEngine/Prove >"$work/answer"
  cat "$work/answer"
  jq --exit-status --raw-output 'select(.result.status == "COMPLETED").result.proof' "$work/answer" |
    base64 --decode >"$work/served.proof"
  "$reference" verify "$path" "$work/served.proof" --params "$work/params"
}

# Go sorts the top-level keys of the C1 JSON, which puts the proofs after the commitments.
in_sorted_key_order() {
  jq '.vanillaProof |= (@base64d | fromjson
    | .Phase1Out |= (@base64d | fromjson | to_entries | sort_by(.key) | from_entries | tojson | @base64)
    | tojson | @base64)'
}
