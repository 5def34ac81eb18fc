# shellcheck shell=bash disable=SC2154,SC2016
# The shares are those of known_times.c. These run with each way of sampling: see run-scenario.

known() { gcc -g -pthread "$src/known_times.c" -o "${1:-app}"; }
run_case() { profile true app --run -- "$@"; }
# held_up MOMENT CASE...: see held_up.c.
held_up() {
  gcc -shared -fPIC "-D$1" "$src/held_up.c" -o held_up.so
  LD_PRELOAD="${LD_PRELOAD:-} $PWD/held_up.so" run_case "${@:2}"
}
# share NAME TEST: of the routine's time with its callees. A tracer that waits for a core misses some time, and says so.
# That may be the routine's, as long as the tracer has seen a quarter of the run, and the routine in it.
share() {
  jq -e --arg name "$1" --arg way "${SAMPLER:-}" 'def time(which): ([.functions[] | select(which) | .total_seconds] | add // 0) / .seconds;
    time(.name == $name) as $seen | time($way == "tracer" and .part == "no sample could be taken") as $missed
    | $seen > 0 and $missed < 0.75 and any($seen + (0, 0.5, 1) * $missed; '"$2)" profile.json >/dev/null ||
    { jq -c '.functions[] | [.name, .part, .total_seconds]' profile.json; return 1; }
}
await() { for _ in $(seq 600); do if "$@"; then return; fi; sleep 0.05; done; return 1; }

test_the_way_of_sampling_is_told() {
  known
  run_case
  jq -e --arg way "${SAMPLER:-}" '.sampler | if $way == "tracer" then . == "the tracer" else length > 0 end' profile.json
  if lacks_ptrace; then jq -e '.sampler == "perf events, without ptrace"' profile.json; fi
  prints '^The samples were taken by ' "$doctor" profile app.pprof
}

test_samples_go_on_after_the_doctor_was_held_up() {
  known
  held_up BEFORE_WAITING_FOR_SAMPLES masked
  share first '. > 0.6'
}

# keep_to_cores COUNT: this shell, and all that it starts.
keep_to_cores() {
  needs taskset
  taskset -pc "$(taskset -pc $$ | sed 's/.*: //' | tr , '\n' | while IFS=- read -r from to; do seq "$from" "${to:-$from}"; done |
    sed -n "1,$1p" | paste -sd,)" $BASHPID
}

# Otherwise the thread that is looked at is often found waiting for the one that the alarm has held up.
test_the_alarm_rings_where_the_tracer_waits() {
  known
  keep_to_cores 2
  gcc -shared -fPIC "$src/stale_alarm.c" -o stale_alarm.so
  LD_PRELOAD=$PWD/stale_alarm.so run_case pair
  not test -e stale
}

test_time_in_sched_yield_is_its_callers() {
  known
  keep_to_cores 1
  run_case yields
  jq -e --arg way "${SAMPLER:-}" '([.functions[] | select(.name == "gives_way" or (($way | test("no_ptrace|hardened")) and .name == "not seen"))
    | .total_seconds] | add // 0) > 0.7 * (.seconds - 0.6) - 0.1' profile.json
}

test_another_program_after_exec() {
  known
  known later
  run_case exec ./later
  share first '. > 0.5 and . < 0.8'
  share second '. > 0.2'
  profile '(.seconds | . > 0.85 and . < 1.05) and ([.parts[].program] | unique == ["app", "later"]) and all(.functions[] | select(.name == "second"); .users)' app.pprof
}

test_exec_by_another_thread_counts_its_time_once() {
  known
  known later
  # The new program starts its thread while the doctor closes the old one's events.
  held_up WHILE_CLOSING_NEWS thread-exec ./later
  jq -e '.seconds | debug | . > 0.85 and . < 1.2' profile.json
  share second '. > 0.1'
}

test_a_long_thread_after_thousands_of_brief_ones() {
  known
  run_case threads
  jq -e 'any(.functions[]; .name == "second" and .total_seconds > 0.15 and .total_seconds < 0.33)' profile.json
  jq -e 'any(.functions[]; .name == "not seen" and (.part | test("before their first sample|brief threads")))' profile.json
}

test_more_threads_than_open_files() {
  known
  ulimit -Sn 900
  profile true app --run --runner "bash -c 'ulimit -n >limit; exec \$0'"
  equal "$(<limit)" 900
  ulimit -n 400
  held_up BEFORE_THE_FIRST_NEWS crowd
  share first '. > 0.3'
}

test_children_of_a_few_milliseconds() {
  known
  run_case children
  profile '.seconds > 1.05' app.pprof
  # A tracer that gets no core cannot see them, and says so.
  jq -e '[.functions[] | select(.name == "brief" or .name == "not seen") | .total_seconds] | add > 0.65' profile.json
  share brief '. > 0.1'
}

test_the_start_of_a_brief_child_does_not_speak_for_its_end() {
  known
  run_case halves
  # A tracer that waits for a core misses the last look more often than the first.
  jq -e --arg way "${SAMPLER:-}" 'def of($name): [.functions[] | select(.name == $name) | .total_seconds] | add;
    of("late_half") / (of("early_half") + of("late_half")) | debug | . > (if $way == "tracer" then 0.2 else 0.3 end) and . < 0.7' profile.json
}

test_signals_and_reads_are_as_alone() {
  known
  run_case masked
  share first '. > 0.9'
  run_case read
  [ "${SAMPLER:-}" = hardened ] || share reads_whole '. > 0.7'
}

test_system_calls_do_not_go_to_the_next_routine() {
  known
  run_case turns
  # It has 0.4 s, between reads of 0.8 s.
  jq -e '[.functions[] | select(.name == "between_reads") | .total_seconds] | add | debug | . > 0.15 and . < 0.65' profile.json
  jq -e '[.functions[] | select(.name == "reads_a_while" or .name == "not seen") | .total_seconds] | add > 0.5' profile.json
  [ "${SAMPLER:-}" != hardened ] || jq -e '.functions[0].part | test("in the kernel")' profile.json
}

# Without ptrace, the doctor then hears of the new program and of its thread at once.
test_a_program_that_begins_while_the_doctor_stands_still() {
  known
  known later
  local how
  for how in second leaves; do
    rm -f started go app.pprof
    "$doctor" record -o app.pprof -- ./app told ./later $how &
    await test -e started
    kill -STOP $!
    touch go
    sleep 0.05
    kill -CONT $!
    wait $!
    profile '([.functions[] | select(.name == "second") | .total_seconds] | add > 0.1) and (.parts | max_by(.seconds).program == "later")' app.pprof
  done
}

# Without ptrace, /proc then has nothing on the thread whose samples come first.
test_a_thread_that_ends_while_the_doctor_stands_still() {
  known
  mkfifo go
  "$doctor" record -o app.pprof -- ./app follows &
  await test -e started
  sleep 0.5
  kill -STOP $!
  : >go
  sleep 0.3
  kill -CONT $!
  wait $!
  profile '.cut_samples <= 0.1 * .samples' app.pprof
  share follows_a_thread '. > 0.2'
  if lacks_ptrace; then share computes_when_told '. > 0'; fi
}

test_stack_through_a_megabyte() {
  known
  run_case roomy
  if lacks_ptrace; then
    share roomy '. > 0.5'
    jq -e '.cut_samples > 30 and any(.findings[].fixes[]; .summary | test("Without ptrace, at most 40 kB"))' profile.json
    return
  fi
  jq -e '.functions[] | select(.name == "roomy") | .callers[0].name == "main" and .callers[0].seconds > 0.7 * .total_seconds' profile.json
}

test_stack_through_pages_that_were_never_used() {
  known
  run_case sparse
  share sparse '. > 0.5'
  [ "${SAMPLER:-}" = hardened ] || share calls_sparse '. > 0.5'
}

test_stack_through_libraries_that_are_loaded_late() {
  gcc -g "$src/late_libraries.c" -o app -ldl
  run_case
  share calls_power '. > 0.5'
  share powq '. > 0.45'
  [ "${SAMPLER:-}" = tracer ] || return 0
  # As on a kernel that cannot be asked about one address.
  gcc -DREFUSED=SYS_ioctl "$src/without_call.c" -o without_ioctl
  ./without_ioctl "$doctor" profile app --run --format json >profile.json
  share calls_power '. > 0.5'
  share powq '. > 0.45'
}

test_interrupts_do_not_pass_for_page_faults() {
  [ "$(uname -m)" = x86_64 ] || cannot_test "only x86-64 shows whether a sample is in a system call"
  known
  gcc "$src/restless.c" -o restless
  keep_to_cores 1
  local neighbours=()
  for _ in 1 2 3; do
    ./restless &
    neighbours+=($!)
  done
  run_case long
  kill "${neighbours[@]}"
  jq -e '[.functions[] | select(.name == "long_sum").kernel_seconds] | add | debug | . != null and . < 0.06' profile.json
}

test_kernel_and_blocked_time_are_located() {
  known
  run_case pages
  profile '(.functions | max_by(.kernel_seconds) | .name == "touches_pages" and .kernel_seconds > 0.3) and .blocked_seconds < 0.2' app.pprof
  prints '^Time in the kernel' "$doctor" profile app.pprof
  run_case rest
  if [ "${SAMPLER:-}" = hardened ]; then
    profile '.functions | max_by(.blocked_seconds) | .name == "not seen" and .blocked_seconds > 0.5' app.pprof
    check app.pprof
    report 'any(.checks[]; .id == "mostly-blocked" and .status == "unknown")'
    return
  fi
  profile '.wall_seconds > 1 and (.lines | max_by(.blocked_seconds) | (.text | test("usleep")) and .blocked_seconds > 0.5 and .blocked_seconds < 0.9)' app.pprof
  prints 'usleep[(]700000' "$doctor" profile app.pprof
}

test_page_faults_in_step_with_the_samples() {
  known
  run_case steps
  jq -e 'def of($name): [.functions[] | select(.name == $name) | .total_seconds] | add // 0;
    of("faults_early") / (of("faults_early") + of("faults_late")) | debug | . > 0.25 and . < 0.75' profile.json
}

test_warning_to_the_job_is_the_programs() {
  known
  set -m
  "$doctor" profile app --run -- linger >/dev/null &
  set +m
  await test -e started
  kill -USR1 -- "-$!"
  sleep 0.6
  touch enough
  wait $!
  # On a busy machine, some time may be "not seen".
  profile 'all(.findings[]; .family == "speed" or .id == "few-samples" or all(.evidence[]; test("not seen")))' app.pprof
}

test_killed_doctor_leaves_a_checkpoint() {
  known
  "$doctor" profile app --run -- linger >/dev/null &
  await test -s app.pprof
  kill -KILL $!
  touch enough
  check app.pprof
  causes recording-incomplete
  profile '.functions[0].name == "first" and (.remarks[0] | test("still running"))' app.pprof
}

test_daemon_does_not_hold_the_doctor() {
  known
  timeout 30 "$doctor" profile app --run -- daemon >/dev/null 2>&1
  touch enough
  profile 'any(.functions[]; .name == "first") and all(.remarks[]; test("up to then") | not)' app.pprof
}

test_script_and_command_on_the_path() {
  mkdir bin
  known bin/solver
  printf '%s\n' '#!/bin/sh' 'name=solv; bin/${name}er; bin/${name}er exec /bin/true' >job.sh
  chmod +x job.sh
  profile '(.functions | map(select(.users).name)[:2] | sort == ["first", "second"])
    and all(.functions[] | select(.module | strings | test("sh$")); .users | not)' job.sh --run
  PATH=$PWD/bin:$PATH profile '.functions[0].name == "second"' solver --run
  equal "$(echo ./*.pprof bin/*)" './job.sh.pprof ./solver.pprof bin/solver'
}

test_recordings_are_added_and_compared() {
  known
  profile true app --run --record one.pprof
  profile true app --run --record two.pprof
  profile '.seconds > 0.55 and ([.functions[] | select(.name == "second")] | length == 1)' one.pprof two.pprof
  check two.pprof --baseline one.pprof
  quiet baseline-unlike
  profile '.findings[0].id == "baseline-unlike"' app --run --baseline one.pprof -- secret
  check app.pprof --baseline one.pprof
  causes baseline-unlike
  "$doctor" profile app.pprof --format pprof -o shared.pprof
  gunzip <app.pprof | grep -aq secret
  not grep -aq secret <(gunzip <shared.pprof)
}
