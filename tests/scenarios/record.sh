# shellcheck shell=bash disable=SC2154,SC2016
# Recordings: stacks, the saved file, and what `profile` makes of them.

record() { "$doctor" profile --run "$@" >shown.txt; }
# routine PATTERN JQ_TEST: of the last profile, with its whole time in $all.
routine() {
  # On a loaded machine the tracer may miss some time, and says so.
  local seen='[.functions[] | select(.name != "not seen") | .seconds] | add'
  jq -e --arg name "$1" "($seen) as \$all | any(.functions[]; (.name | test(\$name)) and ($2))" profile.json >/dev/null ||
    { jq -c '.seconds, .functions[]' profile.json; return 1; }
}
# all_below ROUTINE ARGUMENT...: records, and finds the time under that routine, with whole stacks.
all_below() {
  profile '.seconds > 0.25 and .cut_samples <= 0.12 * .samples' --no-record --run "${@:2}"
  routine "^$1\$" '.total_seconds > 0.85 * $all'
}
fits_a_terminal() { [ "$(wc -L <"$1")" -le 120 ]; not grep -q _ZN "$1"; }

test_library_time_is_charged_to_the_line() {
  export OPENBLAS_NUM_THREADS=1
  local flags
  gcc -c "$src/used_stack.c"
  for flags in -pg '-O2 -static'; do
    # shellcheck disable=SC2086
    gfortran -g $flags "$src/library_calls.f90" used_stack.o -o app -lopenblas -lpthread
    record app
    prints 'costliest line: library_calls.f90:[0-9]+, (INDEX|WRITE|dgemm), [0-9]+%' headline shown.txt
    fits_a_terminal shown.txt
    rm app
    profile '.source == "recording" and .cut_samples <= 0.05 * .samples' app.pprof
    profile '[.lines[:4][] | select(.line < 20 and .library_seconds > 0.05) | [.line, .library_routines[0].name]] | sort
      == [[10, "INDEX"], [14, "WRITE"], [18, "dgemm"]]' app.pprof
    profile 'all(.functions[]; .name != "_dl_fixup" or .total_seconds < 0.1)' app.pprof
    routine '^library_calls$' '.users and .library_seconds > 0.85 * $all'
  done
  profile 'any(.lines[]; .line == 18 and (.text | test("^call dgemm.* [.]{3} 1d0")))' app.pprof
  profile '.lines | all(.text == null)' app.pprof --no-source
}

test_check_names_the_line_and_saves_the_run() {
  gfortran -g -pg "$src/intrinsics.f90" -o app
  check app --run
  mentions time-in-libraries 'intrinsics.f90:10, INDEX, [0-9.]+% of the CPU time'
  equal "$(jq -r '.next[0].command' report.json)" 'fprofdoctor profile app.pprof'
  profile '.functions[0] | (.module | test("libgfortran")) and .users == false' app.pprof
  prints 'newer recording.*app.pprof' "$doctor" profile app gmon.out
  check app gmon.out
  report '.next[0].command == "fprofdoctor profile app.pprof"'
  touch -d 'next hour' gmon.out
  profile 'all(.remarks[]; test("recording") | not)' app gmon.out
}

test_hard_stacks() {
  gcc -g -pthread "$src/stacks.c" -o app -ldl
  if ! lacks_ptrace; then
    all_below large_frame app -- large
    routine '^main$' '.total_seconds > 0.85 * $all'
    all_below outer app -- deep
    # A short cut through the wrong descent would give one of them all. Under load the tracer takes few samples.
    routine first_descent '.total_seconds > 0.15 * $all and .total_seconds < 0.85 * $all'
    routine '^ping$' '.total_seconds <= $all + 0.001'
  fi
  all_below outer app -- callback
  routine slow_order '.callers[0].name == "outer"'
  all_below outer app -- signal
  all_below use_kernel app -- bare
  routine '^outer$' '.total_seconds > 0.85 * $all'
  all_below use_aligned_kernel app -- aligned
  routine '^aligned_kernel$' '[.callers[].name] == ["use_aligned_kernel"]'
  all_below chance_caller app -- chance
}

test_forks_threads_and_scripts() {
  gcc -g -O2 -fno-inline -pthread "$src/stacks.c" -o app -ldl
  program job.sh '"$@"' 'echo finished'
  all_below spin app --runner ./job.sh -- fork
  all_below deaf_thread app -- deaf
  profile '[.functions[] | select(.name == "brief_thread").total_seconds, select(.name == "not seen").seconds]
    | add > 0.3' app --no-record --run -- threads
  routine brief_thread '.total_seconds > 0'
  # The timer of -pg does not reach a forked child.
  gcc -g -pg -pthread "$src/stacks.c" -o app -ldl
  all_below spin app -- fork
}

test_plugins_in_turn_and_the_users_own_library() {
  local name
  for name in first second; do
    echo "void spin(double); void $name(void) { spin(0.2); }" >$name.c
    gcc -g -shared -fPIC $name.c -o lib$name.so
  done
  gcc -g -rdynamic -pthread "$src/stacks.c" -o app -ldl
  all_below outer app -- plugins
  for name in first second; do routine "^$name\$" ".users and .module == \"lib$name.so\" and .total_seconds > 0.15 * \$all"; done
}

test_a_library_that_is_rebuilt_between_two_programs() {
  local name
  for name in first second; do
    echo "#include <time.h>
      void $name(void) { for (volatile long i = 0; i % 100000 != 0 || clock() < 300000; i++); }
      void work(void) { $name(); }" >$name.c
    gcc -g -shared -fPIC $name.c -o $name.so
  done
  cp first.so libwork.so
  echo 'void work(void); int main(void) { work(); return 0; }' >app.c
  gcc -g app.c -L. -lwork -Wl,-rpath,"$PWD" -o app
  printf '%s\n' '#!/bin/sh' ./app 'mv second.so libwork.so' ./app >twice
  chmod +x twice
  profile true ./twice --run
  for name in first second; do routine "^$name\$" '.total_seconds > 0.3 * $all'; done
}

test_other_compilers_get_a_recording_first() {
  needs flang-22 musl-gcc
  flang-22 -g "$src/two_callers.f90" -o app
  profile '.functions[0] | .name == "callers::solve" and .calls == null' app --run
  routine costly '.total_seconds > 0.7 * $all'
  musl-gcc -g "$src/stacks.c" -o app
  lacks_ptrace || all_below large_frame app -- large
  check app
  report '.next[0].command == "fprofdoctor profile app --run"'
  check --compiler flang-22
  finding pg-unsupported '.fixes[0] | .verified == "probe" and .snippet == "fprofdoctor profile ./app --run"'
}

test_callers_are_measured_and_gprofs_are_estimated() {
  needs go
  gfortran -g -pg "$src/two_callers.f90" -o app
  check app --run
  note callers-misweighted
  if ! lacks_ptrace; then
    quiet ticks-lost profiling-paused ranks-share-cores
  fi
  mentions callers-misweighted 'costly causes .* gives that caller 50'
  profile true app.pprof
  routine solve '.callers[0] | .name == "callers::costly" and .calls > 1'
  routine costly '.total_seconds > 0.7 * $all'
  profile '.source == "gmon"' app gmon.out
  routine costly '(.total_seconds - $all / 2 | fabs) < 0.03'
  prints 'estimate' "$doctor" profile app gmon.out
  rm app
  HOME=$PWD GOPROXY=off go tool pprof -top -cum app.pprof >top.txt
  prints costly grep -m1 -E 'costly|cheap' top.txt
}

test_a_run_that_ends_badly_is_saved() {
  gcc -g -pg "$src/behave.c" -o app
  check app --run -- abort
  mentions exit-skips-profile 'saved in app.pprof'
  profile '.functions[0].name == "work" and (.remarks[0] | test("SIGABRT"))' app.pprof
  gcc -g -pthread "$src/stacks.c" -o app -ldl
  record app --timeout 1 -- endless
  profile '.functions[0].name == "spin" and (.remarks[0] | test("had not finished"))' app.pprof
  "$doctor" profile app --run --record stopped.pprof -- endless >shown.txt &
  # shellcheck disable=SC2329 # called through wait_for
  busy() { [ "$(ps -o cputimes= --ppid $! | sort -n | tail -1)" -ge 1 ] 2>/dev/null; }
  wait_for busy
  kill -TERM $!
  wait $!
  profile '.functions[0].name == "spin" and (.remarks[0] | test("SIGTERM"))' stopped.pprof
}

test_files_are_kept_and_bad_ones_are_named() {
  gcc -g "$src/behave.c" -o app
  echo precious >app.pprof
  refused 'app.pprof is not a recording' profile app.pprof
  record app -- brief
  equal "$(cat app-earlier-1.pprof)" precious
  profile '.source == "recording"' app app.pprof
  head -c 60 app.pprof >cut.pprof
  refused 'cut.pprof.*cut short' profile cut.pprof
  echo words | gzip >other.gz
  refused 'other.gz.*not a recording' profile other.gz
  refused 'take the place of app' profile app --run --record app
  refused 'cannot write absent/x.pprof' profile app --run --record absent/x.pprof
  refused 'no ranks' profile app.pprof --rank 0
  refused 'Give it alone' check app.pprof --run
  rm ./*.pprof
  record app --no-record -- brief
  not test -e app.pprof
}

test_calls_are_doubted_only_if_threads_run_the_users_code() {
  gfortran -g -pg -fopenmp "$src/openmp.f90" -o app
  OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive record app
  prints 'too few calls' cat shown.txt
  printf '%s\n' '#include <pthread.h>' '#include <stdlib.h>' '#include <string.h>' \
    'void work(void) { while (clock() < 600000) for (volatile long i = 0; i < 1000000; i++); }' \
    'int main(void) { pthread_t t; char *text = calloc(1 << 28, 1); memset(text, 1, (1 << 28) - 1);' \
    '  pthread_create(&t, 0, (void *(*)(void *))strdup, text); work(); return pthread_join(t, 0); }' >helper.c
  gcc -g -pg -pthread helper.c -o app
  record app
  not grep 'too few calls' shown.txt
}

test_threads_work_for_their_routine() {
  gfortran -g -fopenmp "$src/openmp.f90" -o app
  OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive record app
  prints 'grid::sweep \(with OpenMP region\)' grep -m1 -A1 '^ *share ' shown.txt
  prints 'Imbalance: thread' cat shown.txt
  profile '[.parts[] | select(.seconds > 0.05)] | length == 2' app.pprof
  routine '^main$' '.total_seconds > 0.85 * $all'
}

test_each_rank_has_its_part() {
  needs mpif90 mpirun taskset
  mpif90 -g "$src/ranks.f90" -o app
  record app --runner "${mpirun[*]}"
  prints 'Imbalance: rank' cat shown.txt
  profile '[.parts[].rank | numbers] | unique == [0, 1]' app.pprof
  profile '([.parts[].rank] | unique == [1]) and (.functions | map(select(.users))[0].name == "compute")' app.pprof --rank 1
  refused 'no samples of rank 5. It has 0 and 1' profile app.pprof --rank 5
  mpif90 -g -pg "$src/ranks.f90" -o app
  check app --run --runner "taskset -c $(taskset -pc $$ | sed 's/.*: //; s/[-,].*//') ${mpirun[*]} --bind-to none"
  if ! lacks_ptrace; then
    fires ranks-share-cores
  fi
  not finding time-in-mpi '.caused_by == null and .severity != "note"'
}

test_before_and_after() {
  mkdir old
  gfortran -g -pg "$src/two_callers.f90" -o old/app
  sed 's/0\.8/0.2/' "$src/two_callers.f90" >faster.f90
  gfortran -g faster.f90 -o new
  (cd old; record app)
  profile '.change == "faster"' new --run --baseline old/app.pprof
  routine solve '.change == "faster" and .baseline_seconds > 2 * .seconds'
  profile 'all(.functions[]; .change == "same")' new.pprof --baseline new.pprof
  prints 'faster .* callers::solve' "$doctor" profile new.pprof --baseline old
}

test_cxx_names_fit_and_templates_are_library_time() {
  printf '%s\n' '#include <ctime>' '#include <map>' '#include <string>' '#include <vector>' \
    'int main() { std::map<std::string, std::vector<std::string>> index;' \
    '  for (int i = 0; i % 1000 != 0 || clock() < 500000; i++) index[std::to_string(i * 7919L % 50021)].push_back("word");' '}' >words.cpp
  g++ -g -pg words.cpp -o app
  record app --top 0
  fits_a_terminal shown.txt
  profile '.lines[0].line == 6' app.pprof
  "$doctor" profile app gmon.out --top 0 >shown.txt
  fits_a_terminal shown.txt
  exits 1 check app gmon.out || exits 0 check app gmon.out
  fits_a_terminal out.txt
}

test_no_way_to_trace() {
  gcc -g -pg "$src/behave.c" -o app
  "$(without ptrace)" "$(without perf_event_open)" "$doctor" profile app --run --format json >profile.json
  jq -e '.source == "gmon" and (.remarks[0] | test("refuses ptrace"))' profile.json
  chmod u+s app
  profile '.source == "gmon" and (.remarks[0] | test("setuid"))' app --run -- brief
  gcc -g "$src/behave.c" -o app
  chmod u+s app
  refused 'cannot be recorded, since .*setuid' profile app --run
}

test_a_terminal_shows_progress() {
  needs script
  gcc -g "$src/timed.c" -o app
  SHELL=/bin/bash script -qec "$(printf %q "$doctor") profile app --run --no-record -- 6" terminal.txt >/dev/null
  prints 'Ctrl-C ends it early' cat terminal.txt
  prints 'still running after [0-9]+ s; so far compute has' cat terminal.txt
  exits 0 profile app --run --no-record -- 0.1
  not test -s err.txt
}
