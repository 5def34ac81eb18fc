# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# Nothing of the user's is lost.

wanderer() { gcc -g -pg "$src/wanderer.c" -o app; }
untraced() { ./without_ptrace "$doctor" "$@"; }
can_refuse_ptrace() { without ptrace >/dev/null; }
contents() { find "$@" -type f -size +0 -exec cksum {} + | cut -d' ' -f1,2 | sort -u; }
# still_there CONTENTS FOLDER
still_there() { equal "$(comm -23 <(echo "$1") <(contents "$2"))" ''; }
has_ended() { not grep -qs '^State:.[^Z]' "/proc/$1/status"; }

test_two_doctors_in_one_folder() {
  wanderer
  local subject first
  for subject in "$src/wanderer.c" app; do
    echo precious >gmon.out
    rm -f ./*.started ./*.go
    "$doctor" check "$subject" --run --format json -- . a >a.json &
    first=$!
    wait_for test -s a.started
    "$doctor" check "$subject" --run --format json -- . b >b.json &
    wait_for test -s b.started
    touch a.go
    wait $first || true
    touch b.go
    wait $! || true
    jq -se 'all(any(.checks[]; .id == "gmon-mismatch" and .status == "passed"))' a.json b.json
    [ "$subject" = app ] || equal "$(echo gmon*) $(cat gmon.out)" 'gmon.out precious'
  done
  equal "$(echo gmon*) $(cat gmon-earlier-1.out)" 'gmon-earlier-1.out gmon-earlier-2.out gmon.out precious'
  equal "$(calls work app gmon.out gmon-earlier-2.out)" 2
}

test_untraced_sample_build_leaves_another_jobs_profile() {
  wanderer
  mkdir job
  "$doctor" check "$src/wanderer.c" --flags=-fsanitize=address --run --format json -- . a >report.json &
  wait_for test -s a.started
  ./app job
  ./app .
  local before
  before=$(cksum gmon.out job/*)
  touch a.go
  wait $! || true
  equal "$(cksum gmon* job/*)" "$before"
  quiet gmon-mismatch gmon-elsewhere
}

test_profile_in_the_last_folder_is_kept() {
  wanderer
  can_refuse_ptrace
  mkdir results
  echo precious >results/gmon.out
  check "$src/wanderer.c" --run -- results
  fires gmon-elsewhere
  equal "$(echo results/*) $(cat results/gmon.out)" 'results/gmon.out precious'
  check app --run -- results
  report '.choices == ["the earlier results/gmon.out is kept as results/gmon-earlier-1.out"]'
  equal "$(cat results/gmon-earlier-1.out) $(calls work app results/gmon.out)" 'precious 1'
  echo second >results/gmon.out
  untraced check app --run -- results || true
  equal "$(cat results/gmon-earlier-2.out) $(calls work app results/gmon.out)" 'second 1'
}

test_script_finds_gmon_out_and_may_drop_the_variables() {
  wanderer
  program job '"$@"' 'mv gmon.out moved.gmon'
  check app --run --runner ./job -- .
  equal "$(calls work app moved.gmon)" 1
  mkdir run
  echo here >gmon.out
  echo there >run/gmon.out
  program bare 'cd run' 'exec env -i ../app .'
  check app --run --runner ./bare
  mentions gmon-elsewhere run/gmon.out
  equal "$(cat gmon* run/gmon-earlier-1.out | xargs)" 'here there'
}

test_earlier_file_with_the_same_process_number() {
  wanderer
  program job 'echo precious >mine.$$' 'exec "$@"'
  GMON_OUT_PREFIX=mine check app --run --runner ./job -- .
  equal "$(cat mine-earlier-1.*) $(calls work app mine.*)" 'precious 1'
}

test_what_the_run_would_lose_is_saved() {
  gcc -g -pg "$src/behave.c" -o app
  check app --run -- fork
  mentions gmon-overwritten 'saved.* gmon-overwritten-1.out'
  equal "$(calls work app gmon.out gmon-overwritten-1.out)" 2
  rm gmon.out
  mkdir gmon.out
  check app --run
  mentions gmon-unwritable 'saved.* gmon-rescued-1.out'
  equal "$(calls work app gmon-rescued-1.out)" 1
}

test_repair_keeps_a_run_made_since_the_last_repair() {
  wanderer
  ./app .
  mv gmon.out first.gmon
  exits 0 repair app first.gmon -o .
  exits 0 repair app first.gmon -o .
  equal "$(echo gmon*)" gmon.out
  ./app .
  cp gmon.out second
  exits 0 repair app first.gmon -o .
  prints 'kept as ./gmon-earlier-1.out' cat err.txt
  cmp second gmon-earlier-1.out
}

test_output_file_of_every_kind() {
  gcc -pg "$src/wanderer.c" -o app
  echo earlier | tee report.txt behind >log
  ln -s behind link
  touch empty
  for file in report.txt link empty; do exits 0 check app -o $file; prints Verdict cat $file; done
  "$doctor" check app -o /dev/stdout >>log
  equal "$(echo ./*-earlier*) $(cat ./*-earlier* | xargs)" './behind-earlier-1 ./report-earlier-1.txt earlier earlier'
  equal "$(head -1 log) $(readlink link)" 'earlier behind'
}

test_flags_do_not_make_the_compiler_write_here() {
  mkdir modules
  echo mine | tee modules/kernels.mod >app.map
  check "${work[@]}" --flags='-J modules' --link-flags="-Wl,-Map=$PWD/app.map"
  quiet build-failed
  equal "$(cat modules/* app.map | xargs)" 'mine mine'
}

test_full_disk() {
  needs_own_mounts
  wanderer
  ./app .
  mkdir disk
  program inside 'mount -t tmpfs -o size=64k none disk && cd disk || exit 99' \
    'echo precious | tee gmon.out >report.txt; echo "0 T <end_of_code>" >symbols.txt; cat /dev/zero >filler; cksum * >../before' \
    "for call in 'check ../app --run -- .' 'check ../app ../gmon.out -o report.txt' 'repair ../app ../gmon.out -o .'; do" \
    "  '$doctor' \$call; echo status \$?; done" 'cksum * >../after'
  unshare --map-root-user --mount ./inside >log 2>&1
  equal "$(grep -c 'fprofdoctor: .*No space left' log) $(grep -c '^status 2' log)" '3 3'
  cmp before after
}

test_windows_program_under_wine() {
  needs "$win-gcc" wine
  "$win-gcc" -g -pg -Wl,--disable-dynamicbase "$src/wanderer.c" -o app.exe
  mkdir results
  echo here >gmon.out
  echo there >results/gmon.out
  "$doctor" check "$src/wanderer.c" --compiler "$win-gcc" --runner wine --run --format json -- results >report.json 2>err.txt || true
  quiet gmon-missing
  equal "$(cat gmon* results/* | xargs)" 'here there'
  "$doctor" check app.exe --runner wine --run -- results a >a.txt 2>&1 &
  wait_for test -s a.started
  "$doctor" check app.exe --runner wine --run -- results >b.txt 2>&1 &
  wait_for grep -q 'waiting for another fprofdoctor' b.txt
  touch a.go
  wait
  equal "$(cat gmon* results/gmon-earlier-1.out | xargs)" 'here there'
}

# One of the commands that write, in tree/, with random places.
random_call() {
  local folder=${folders[RANDOM % ${#folders[@]}]}
  case $((RANDOM % 6)) in
    0 | 1) call=(check ../app --run -- "$folder") ;;
    2) call=(check "$src/wanderer.c" --run -- "$folder") ;;
    3) call=(repair ../app "../$((RANDOM % 2)).gmon" -o "$folder") ;;
    4) call=(check ../app ../0.gmon -o "$folder/${names[RANDOM % ${#names[@]}]}") ;;
    5) call=(profile ../app ../1.gmon -o "$folder/${names[RANDOM % ${#names[@]}]}") ;;
  esac
  call=("$doctor" "${call[@]}")
  ((RANDOM % 3)) || call=(../without_ptrace "${call[@]}")
  ((RANDOM % 4)) || call=(env GMON_OUT_PREFIX=gmon.out "${call[@]}")
}

test_every_earlier_content_survives_at_random() {
  wanderer
  can_refuse_ptrace
  ./app .
  cp gmon.out 0.gmon
  head -c -21 gmon.out >1.gmon
  mkdir scratch
  export TMPDIR=$PWD/scratch
  local folders=(. a a/b 'c d' a/b/deep) names=(gmon.out gmon.out gmon-earlier-1.out gmon.out.7 symbols.txt report.txt)
  local round call before doctors
  mkdir -p tree/a/b/deep 'tree/c d'
  cd tree || return
  RANDOM=${SEED:-1}
  for round in $(seq 30); do
    for _ in 1 2 3 4; do
      echo "$round $RANDOM T <end_of_code>" >"${folders[RANDOM % ${#folders[@]}]}/${names[RANDOM % ${#names[@]}]}"
    done
    # What a killed doctor left under its own name may be only a part of a file.
    before=$(contents . -not -name '*.part')
    doctors=()
    for _ in $(seq $((1 + RANDOM % 3))); do
      random_call
      echo "$round: ${call[*]}"
      (flock -s 9; exec "${call[@]}") 9>../lock >>../log 2>&1 &
      doctors+=($!)
    done
    if ((RANDOM % 2)); then
      sleep "0.$((RANDOM % 2))$((RANDOM % 10))$((RANDOM % 10))"
      kill -KILL "${doctors[0]}" 2>/dev/null || true
    fi
    wait
    wait_for not pgrep -f "^(\.\./app|$TMPDIR)" >/dev/null
    # A killed doctor's helper puts the files in their places after the program has ended.
    flock -w 60 ../lock true
    still_there "$before" .
  done
  not grep 'a fault in fprofdoctor' ../log
  test "$(find . -name '*-earlier-[2-9]*' | wc -l)" -gt 3
}

# strace stops the doctor dead at each of its renames, links and removals in turn.
test_killed_at_every_step() {
  needs strace
  wanderer
  ./app .
  mv gmon.out run.gmon
  local call step before
  for call in 'repair ../app ../run.gmon -o .' 'profile ../app ../run.gmon -o gmon.out' 'check ../app --run -- .'; do
    for step in {rename,link,unlink}:signal=KILL:when={1,2,3}; do
      rm -rf tree
      mkdir tree
      echo precious >tree/gmon.out
      echo '0 T <end_of_code>' >tree/symbols.txt
      before=$(contents tree)
      # shellcheck disable=SC2086
      (cd tree; TMPDIR=$PWD/.. strace -o ../trace -e inject=$step "$doctor" $call >/dev/null 2>&1) || true
      cat trace >>traces
      still_there "$before" tree
    done
  done
  test "$(grep -c 'killed by SIGKILL' traces)" -ge 10
}

test_signals_reach_the_program_behind_a_script() {
  wanderer
  can_refuse_ptrace
  program job '(sleep 300 & echo $! >orphan)' 'sleep 300 & echo $! >child' '"$@"' 'echo finished'
  local signal start id
  for signal in TERM HUP; do
    for start in env ./without_ptrace; do
      rm -f a.started
      env --default-signal $start "$doctor" check app --run --runner ./job -- . a >out.txt 2>&1 &
      wait_for test -s a.started
      kill -$signal $!
      wait $! || true
      for id in "$(<a.started)" "$(<child)" "$(<orphan)"; do wait_for has_ended "$id"; done
      prints Verdict cat out.txt
      not test -e gmon.out
    done
  done
}
