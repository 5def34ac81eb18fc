# shellcheck shell=bash disable=SC2154,SC2016
# What a release promised still holds. fixtures/releases has what each one wrote.

# shellcheck source=tests/projects.sh
. "$tests/projects.sh"

releases=("$root"/fixtures/releases/*/)

mini_program() { gcc -nostdlib -static -Wl,-Ttext=0x401000 "$src/fixed_addresses.s" -o mini; }
from_hex() { printf '%b' "$(tr -d '\n' <"$1" | sed 's/../\\x&/g')"; }
# The path and type of each value in the JSON files, without places in lists.
fields() { jq -r 'paths(. != null) as $path | "\($path | map(strings) | join(".")) \(getpath($path) | type)"' "$@" | sort -u; }
none_missing() { equal "$(comm -23 <(sort -u "$1") <(sort -u "$2"))" ''; }

test_calls_keep_their_exit_statuses() {
  cp "$src/behave.c" .
  gcc -g -pg -c behave.c -o good.o
  gcc -pg good.o -o good
  gcc behave.c -o bare
  mini_program
  project make-in-order
  sed -i /sleep/d model/Makefile
  ./good
  mv gmon.out good.gmon
  head -c -5 good.gmon >cut.gmon
  echo 'gprof says: no time accumulated' >post.txt
  echo 'Lunch is at noon.' >prose.txt
  echo 'project(p)' >CMakeLists.txt
  local release call
  for release in "${releases[@]}"; do
    from_hex "$release/repair/gmon.out.hex" >mini.gmon
    while read -ra call; do
      echo "${call[*]}"
      rm -f gmon.out
      exits "${call[@]}" </dev/null
    done <"$release/calls.txt"
  done
}

test_check_ids_remain() {
  echo 'project(p)' >CMakeLists.txt
  check CMakeLists.txt
  jq -r '.checks[].id' report.json >ids
  local release
  for release in "${releases[@]}"; do
    none_missing "$release/check-ids.txt" ids
    exits 0 check CMakeLists.txt --ignore "$(paste -sd, "$release/check-ids.txt")"
  done
}

test_json_fields_remain() {
  only_tools bin gfortran gcc as ld gprof
  PATH=$PWD/bin "$doctor" check --format json --all --flags='-O2 -fomit-frame-pointer' --link-flags=-s >faults.json || true
  "$doctor" check --format json "$src/intrinsics.f90" --run >run.json || true
  gcc -g -pg "$src/behave.c" -o app
  ./app brief
  "$doctor" check --format json app --run -- faults >kernel.json || true
  gfortran -g -pg "$src"/contained{,_main}.f90 -o app
  ./app
  check app
  project make-in-order
  "$doctor" build model -o out --format json >build.json
  "$doctor" check --format json - <<<'gprof does not work for me.' >post.json || true
  gfortran -g -pg "$src/intrinsics.f90" -o recorded
  fields faults.json run.json kernel.json report.json build.json post.json >now
  profile true app gmon.out gmon.out --lines
  mv profile.json gmon.json
  profile true recorded --run
  profile true recorded.pprof --baseline recorded.pprof
  local release
  for release in "${releases[@]}"; do
    none_missing <(fields "$release"/reports/*.json) now
    none_missing <(fields "$release/profile.json") <(fields gmon.json profile.json)
  done
}

test_stored_reports_open_whole() {
  local stored
  for stored in "$root"/fixtures/releases/*/reports/*.json; do
    echo "$stored"
    exits "$(jq '.verdict | if . == "broken" or . == "misleading" then 1 else 0 end' "$stored")" check "$stored" --format json
    equal "$(jq -c --slurpfile now out.txt '[paths(scalars, . == null, . == []) as $path
      | select(getpath($path) != ($now[0] | getpath($path))) | $path]' "$stored")" '[]'
  done
}

test_stored_repair_still_reads() {
  mini_program
  local release
  for release in "${releases[@]}"; do
    mkdir -p fixed
    cp "$release/repair/symbols.txt" fixed
    from_hex "$release/repair/gmon.out.hex" >fixed/gmon.out
    profile '[.functions[] | [.symbol, .samples, .calls]] == [["inner.part.0", 120, 7], ["outer", 30, 1]]' mini fixed/gmon.out
    check mini fixed/gmon.out
    quiet gmon-corrupt gmon-mismatch
    exits 0 repair mini fixed/gmon.out -o again
    equal "$(rows -S again/symbols.txt mini again/gmon.out)" "$(rows -S fixed/symbols.txt mini fixed/gmon.out)"
    equal "$(calls inner.part.0 -S fixed/symbols.txt mini fixed/gmon.out)" 7
    # It is still known as an earlier repair.
    exits 0 repair mini again/gmon.out -o fixed
  done
}

test_stored_recordings_open_whole() {
  local stored
  for stored in "$root"/fixtures/{,releases/*/}recordings/*.hex; do
    from_hex "$stored" >stored.pprof
    profile true stored.pprof
    equal "$(jq -c --slurpfile now profile.json '[paths(scalars) as $path
      | select(getpath($path) != ($now[0] | getpath($path))) | $path]' "${stored%.hex}.json")" '[]'
  done
}
